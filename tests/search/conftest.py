import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

MEANINGS = [("car", "automobile"), ("dog", "puppy"), ("bread", "loaf"), ("rain", "storm")]


class FakeServer(ThreadingHTTPServer):
    """Speaks Ollama's and OpenAI's protocols on loopback, with one dimension for each of MEANINGS."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []  # (path, Authorization header, body)
        self.digest = "one"
        self.intercept = lambda texts: None  # may give (status, body) or (status, body, headers)
        self.alter = lambda vectors: vectors

    @property
    def texts(self):
        return [text for _, _, body in self.requests for text in body["input"]]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path == "/api/tags":
            self.reply(200, {"models": [{"name": "nomic-embed-text:latest", "digest": self.server.digest}]})
        else:
            self.reply(404, {"error": "not found"})

    do_HEAD = do_GET

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers["Authorization"], body))
        if intercepted := self.server.intercept(body["input"]):
            return self.reply(*intercepted)
        spoken = [re.findall("[a-z]+", text) for text in body["input"]]
        vectors = self.server.alter([[0.01 + sum(map(words.count, same)) for same in MEANINGS] for words in spoken])
        if self.path == "/api/embed":
            return self.reply(200, {"embeddings": vectors})
        return self.reply(200, {"data": [{"index": at, "embedding": v} for at, v in enumerate(vectors)][::-1]})

    def reply(self, status, body, headers=None):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(data), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with FakeServer() as fake:
        threading.Thread(target=fake.serve_forever, args=(0.01,), daemon=True).start()
        yield fake
        fake.shutdown()


@pytest.fixture
def meanings():
    return MEANINGS


@pytest.fixture
def things(make_project, monkeypatch):
    """A project whose functions can be asked for by words that they don't hold."""
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    return make_project("""
        --- a.py
        def drive(car):
            car.start()
        --- b.py
        def walk(dog):
            dog.bark()

        def bake(bread):
            bread.rise()
        --- c.py
        def forecast(rain):
            rain.fall()
    """)
