"""A home router's UPnP service, which really forwards ports. miniupnpd refuses every test network's range.

After each change it prints the open ports as a line of JSON. Run it on a `Home`'s router.
"""

import argparse
import json
import socket
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from xml.etree import ElementTree

from tests.p2p.networks.rig import HOME

INSIDE = f"{HOME}.1"
HTTP_PORT = 5000
SSDP_GROUP, SSDP_PORT = "239.255.255.250", 1900
DEVICE = "urn:schemas-upnp-org:device:InternetGatewayDevice:1"
SERVICE = "urn:schemas-upnp-org:service:WANIPConnection:1"
DESCRIPTION = f"""<?xml version="1.0"?><root><device><deviceType>{DEVICE}</deviceType><serviceList>
<service><serviceType>urn:schemas-upnp-org:service:WANCommonInterfaceConfig:1</serviceType></service>
<service><serviceType>{SERVICE}</serviceType><controlURL>/control</controlURL></service>
</serviceList></device></root>"""
CONFLICT, ONLY_PERMANENT_LEASES = 718, 725


def answer_searches(ssdp):
    reply = (
        f"HTTP/1.1 200 OK\r\nST: {DEVICE}\r\nUSN: uuid:1\r\nLOCATION: http://{INSIDE}:{HTTP_PORT}/\r\n\r\n"
    )
    while True:
        ssdp.sendto(reply.encode(), ssdp.recvfrom(2048)[1])


class Gateway(HTTPServer):
    def __init__(self, settings):
        super().__init__((INSIDE, HTTP_PORT), Control)
        self.settings = settings
        self.forwarded = {}

    def server_bind(self):
        self.socket.bind(self.server_address)  # HTTPServer's own would look its name up.

    def obey(self, action, fields):
        """The fields of the answer."""
        port = int(fields.get("NewExternalPort", 0))
        match action:
            case "GetStatusInfo":
                return {"NewConnectionStatus": "Connected", "NewUptime": 1, "NewLastConnectionError": "NONE"}
            case "GetExternalIPAddress":
                return {"NewExternalIPAddress": self.settings.outside}
            case "AddPortMapping" if port in self.settings.taken:
                return {"errorCode": CONFLICT}
            case "AddPortMapping" if self.settings.only_permanent and int(fields["NewLeaseDuration"]):
                return {"errorCode": ONLY_PERMANENT_LEASES}
            case "AddPortMapping":
                self.forwarded[port] = f"{fields['NewInternalClient']}:{fields['NewInternalPort']}"
            case "DeletePortMapping":
                del self.forwarded[port]
        chain = "inet filter mappings"
        rules = [f"add rule {chain} tcp dport {at} dnat ip to {to}" for at, to in self.forwarded.items()]
        subprocess.run(["nft", "; ".join([f"flush chain {chain}", *rules])], check=True)
        print(json.dumps({"open": list(self.forwarded), "lease": fields.get("NewLeaseDuration")}), flush=True)
        return {}


class Control(BaseHTTPRequestHandler):
    def do_GET(self):
        self._send(200, DESCRIPTION)

    def do_POST(self):
        request = ElementTree.fromstring(self.rfile.read(int(self.headers["Content-Length"])))[0][0]
        answer = self.server.obey(request.tag.split("}")[1], {field.tag: field.text for field in request})
        body = "".join(f"<{name}>{value}</{name}>" for name, value in answer.items())
        self._send(500 if "errorCode" in answer else 200, f"<Envelope><Body>{body}</Body></Envelope>")

    def log_message(self, *arguments):
        pass

    def _send(self, status, text):
        self.send_response(status)
        self.send_header("Content-Length", len(text))
        self.end_headers()
        self.wfile.write(text.encode())


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("outside")
    parser.add_argument("--taken", type=int, nargs="*", default=[])
    parser.add_argument("--only-permanent", action="store_true")
    gateway = Gateway(parser.parse_args())
    ssdp = socket.socket(type=socket.SOCK_DGRAM)
    ssdp.bind(("", SSDP_PORT))
    membership = socket.inet_aton(SSDP_GROUP) + socket.inet_aton(INSIDE)
    ssdp.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, membership)
    threading.Thread(target=answer_searches, args=[ssdp], daemon=True).start()
    print("ready", flush=True)
    gateway.serve_forever()


if __name__ == "__main__":
    main()
