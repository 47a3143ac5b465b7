import http.client
from urllib.parse import urlsplit


def test_only_its_own_page_with_the_token_reaches_the_daemon(plain, console):
    with console(plain) as link:
        url = urlsplit(link)

        def status(path, **headers):
            connection = http.client.HTTPConnection(url.hostname, url.port)
            connection.request("POST", path, "{}", headers)
            with connection.getresponse() as response:
                return response.status

        stop = f"{url.path}v1/stop"
        assert url.hostname == "127.0.0.1"
        refusals = [
            status("/v1/stop"),
            status("/wrong/v1/stop"),
            status(stop, Host="robot.example"),
            status(stop, Origin="http://other.example"),
            status(stop, Origin=f"http://127.0.0.1:{url.port + 1}"),
        ]
        assert refusals == [403] * 5 and not plain.client.status()["arm"]["halted"]
        assert status(stop, Origin=f"http://{url.netloc}") == 200 and plain.client.status()["arm"]["halted"]
