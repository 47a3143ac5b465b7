"""An MJPEG camera on the guest's loopback, which shows one picture. Arguments: the port, and a JPEG."""

import sys
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

FRAME = Path(sys.argv[2]).read_bytes()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("content-type", "multipart/x-mixed-replace; boundary=frame")
        self.end_headers()
        while True:
            self.wfile.write(
                b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%b\r\n" % (len(FRAME), FRAME)
            )
            time.sleep(0.5)


HTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
