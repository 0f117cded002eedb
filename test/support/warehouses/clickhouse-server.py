"""ClickHouse's HTTP interface in front of chdb, its embedded build, which has no server and no accounts.

Usage: clickhouse-server.py PORT FOLDER
"""

import base64
import re
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import chdb

port, folder = int(sys.argv[1]), sys.argv[2]
# The `readonly` of each account's profile.
accounts = {"default:": 0, "reader:secret": 2, "locked:secret": 1}
# The engine stops when its last connection closes.
keeper = chdb.connect(folder)


def literal(text):
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


def run(connection, sql, form):
    """Yields the result in pieces. chdb repeats the header in each piece, and sends none for no rows."""
    sent = False
    if re.match(r"\s*(SELECT|WITH|\()", sql, re.I) and form.endswith("WithNamesAndTypes"):
        with connection.send_query(sql, form) as pieces:
            for piece in pieces:
                yield piece.bytes().split(b"\n", 2)[2] if sent else piece.bytes()
                sent = True
    if not sent:
        yield connection.query(sql, form).bytes()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def handle_one_request(self):
        try:
            # A TLS handshake has no line end to wait for.
            if self.rfile.peek(1)[:1] == b"\x16":
                self.wfile.write(b"HTTP/1.1 400 Bad Request\r\n\r\n")
                self.close_connection = True
            else:
                super().handle_one_request()
        except ConnectionError:
            self.close_connection = True

    def read_body(self):
        if "Content-Length" in self.headers:
            return self.rfile.read(int(self.headers["Content-Length"]))
        body = b""
        while size := int(self.rfile.readline(), 16):
            body += self.rfile.read(size + 2)[:-2]
        self.rfile.readline()
        return body

    def do_POST(self):
        settings = dict(parse_qsl(urlsplit(self.path).query))
        sql, *forms = re.split(r"\s+FORMAT (\w+)$", self.read_body().decode())
        form = settings.pop("default_format", "TSV")
        # chdb chooses its own query ids, so the client's is kept as a comment.
        settings["log_comment"] = settings.pop("query_id", "")
        sql = re.sub(r"^KILL QUERY WHERE query_id", "KILL QUERY WHERE Settings['log_comment']", sql)
        account = base64.b64decode(self.headers.get("Authorization", "Basic ZGVmYXVsdDo=").split()[1]).decode()
        connection = chdb.connect(folder)
        started = False
        try:
            if account not in accounts:
                raise RuntimeError("Code: 516. DB::Exception: Authentication failed. (AUTHENTICATION_FAILED)")
            connection.query("USE `%s`" % settings.pop("database", "default"))
            connection.query("SET log_comment = %s, readonly = %d" % (literal(settings.pop("log_comment")), accounts[account]))
            if settings:
                connection.query("SET " + ", ".join(f"{name} = {literal(value)}" for name, value in settings.items()))
            for piece in run(connection, sql, forms[0] if forms else form):
                if not started:
                    self.start(200)
                started = True
                self.send_piece(piece)
        except RuntimeError as error:
            if not started:
                self.start(500)
            self.send_piece(re.sub(r"^.*?(?=Code: )", "", str(error), count=1).encode() + b"\n")
        finally:
            connection.close()
        self.wfile.write(b"0\r\n\r\n")

    def start(self, status):
        self.send_response(status)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()

    def send_piece(self, piece):
        if piece:
            self.wfile.write(b"%x\r\n%s\r\n" % (len(piece), piece))


ThreadingHTTPServer(("127.0.0.1", port), Handler).serve_forever()
