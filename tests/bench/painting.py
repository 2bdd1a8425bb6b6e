"""From a POST to pixels, in real JupyterLab and Chromium."""

import http.client
import json
import re
import statistics
import time

from playwright.sync_api import expect

from bethemodel._system import home
from bethemodel.tokens import vocabulary
from bethemodel.wire import chat
from tests.bench import requests
from tests.browser.lab import Lab

# Resolves with the wall clock just after the frame in which each selector first matched.
_WATCH = """selectors => {
  window.painted = Promise.all(selectors.map(selector => new Promise(resolve => {
    const observer = new MutationObserver(() => {
      if (!document.querySelector(selector)) return;
      observer.disconnect();
      requestAnimationFrame(() => scheduler.postTask(() => resolve(Date.now()), {priority: "user-blocking"}));
    });
    observer.observe(document.body, {childList: true, subtree: true});
  })));
}"""
_KEY_TO_FRAME = """() => {
  window.lags = [];
  addEventListener("keydown", key => requestAnimationFrame(() =>
    scheduler.postTask(() => lags.push(performance.now() - key.timeStamp), {priority: "user-blocking"})), true);
}"""


class Subject:
    """The desk or the baseline, in a notebook of its own, with a cell blocking the kernel."""

    def __init__(self, browser, server, code, ready, is_desk):
        self.page = browser.new_page(viewport={"width": 1366, "height": 768})
        self.lab, self.is_desk, self.turns = Lab(self.page, server), is_desk, 0
        self.lab.open(self.lab.write(code, "import time; time.sleep(3600)"))
        self.lab.run_all()
        expect(self.page.get_by_text(ready, exact=True).last).to_be_visible(timeout=90_000)
        self.port = int(re.search(r"\d+", self.page.get_by_text(re.compile(r"^port \d+")).inner_text())[0])
        time.sleep(5)

    def send(self, body, typing=False):
        """Milliseconds until the request is painted and, on the desk, until its counts are."""
        self.turns += 1
        turn = f'[data-turn="{self.turns}"]'
        data = json.dumps(body).encode()
        self.page.evaluate(_WATCH, [turn, f"{turn} .btm-bar i"] if self.is_desk else [turn])
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        headers = {"x-api-key": home.api_key()}
        time.sleep(0.4)
        began = time.time() * 1000
        connection.request("POST", "/v1/chat/completions", data, headers)
        times = [at - began for at in self.page.evaluate("window.painted")]
        if typing:
            times.append(self._type())
        if self.is_desk:
            self.lab.desk.get_by_label("Reply").fill("OK")
            self.page.keyboard.press("Control+Enter")
            expect(self.lab.desk.get_by_text("You are the model")).to_be_visible()
        connection.getresponse().read()
        connection.close()
        return times

    def _type(self):
        self.page.evaluate(_KEY_TO_FRAME)
        self.lab.desk.get_by_label("Reply").press_sequentially("The quick brown fox jumps over it. " * 2, delay=40)
        return statistics.quantiles(self.page.evaluate("lags.splice(0)"), n=20)[-1]


def _tiktoken_alone(body):
    text, encoding = chat.parse(body).text(), vocabulary.encoding()
    began = time.perf_counter()
    encoding.encode_ordinary(text)
    return (time.perf_counter() - began) * 1000


def measure(browser, server, rounds):
    """Rows of (measure, ours, reference, target ratio), as medians. The two subjects take turns."""
    code = "import bethemodel\nprint('port', bethemodel.start().base_url.split(':')[2][:-3])"
    desk = Subject(browser, server, code, "You are the model", True)
    code = "from tests.bench import baseline\nprint('port', baseline.start())"
    baseline = Subject(browser, server, code, "The baseline is ready", False)
    for subject in (desk, baseline):
        subject.send(requests.small())
    samples = []
    for _ in range(rounds):
        small, large, huge = requests.small(), requests.large(), requests.large(10)
        got = {"small": desk.send(small)[0], "small baseline": baseline.send(small)[0]}
        got["large"], got["counts"] = desk.send(large)
        got["tiktoken"], got["large baseline"] = _tiktoken_alone(large), baseline.send(large)[0]
        large["messages"] += [{"role": "assistant", "content": "OK"}, {"role": "user", "content": requests.prose(850)}]
        got["next counts"] = desk.send(large)[1]
        baseline.send(requests.small())  # so that its next timing does not include removing the large one
        got["huge"], got["huge counts"], got["huge typing"] = desk.send(huge, typing=True)
        got["typing"] = desk.send(requests.small(), typing=True)[2]
        samples.append(got)
    median = {name: statistics.median(sample[name] for sample in samples) for name in samples[0]}
    return [
        ("POST to painted, small / baseline", median["small"], median["small baseline"], 1.5),
        ("POST to painted, large / baseline", median["large"], median["large baseline"], 0.045),
        ("POST to counts, large / tiktoken alone", median["counts"], median["tiktoken"], 1.5),
        ("POST to counts, next turn / first", median["next counts"], median["counts"], 0.25),
        ("POST to painted, ten times large / large", median["huge"], median["large"], 12),
        ("POST to counts, ten times large / large", median["huge counts"], median["counts"], 12),
        ("Key to frame (95th percentile), ten times large / small", median["huge typing"], median["typing"], None),
    ]
