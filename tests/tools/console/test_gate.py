import http.client
from urllib.parse import urlsplit


def test_only_its_own_page_with_the_token_reaches_the_daemon(plain, console):
    with console(plain) as link:
        url = urlsplit(link)

        def status(path, method="POST", **headers):
            connection = http.client.HTTPConnection(url.hostname, url.port)
            connection.request(method, path, None, headers)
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

        def opens(path, origin, **more):
            key = {"Sec-WebSocket-Key": "A" * 22 + "==", "Sec-WebSocket-Version": "13"}
            return status(path, "GET", Connection="Upgrade", Upgrade="websocket", Origin=origin, **key, **more)

        own = f"http://{url.netloc}"
        assert opens(f"{url.path}link", own) == 101
        refusals = [opens("/wrong/link", own), opens(f"{url.path}link", "http://other.example"), opens(stop, own)]
        assert refusals == [403] * 3

        forwarded = f"localhost:{url.port + 1}"  # as `ssh -L` presents it
        assert status(stop, Host=forwarded, Origin=f"http://{forwarded}") == 200
        assert opens(f"{url.path}link", f"http://{forwarded}", Host=forwarded) == 101
