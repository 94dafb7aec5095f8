"""Someone at the annotator, with a real mouse and real keys."""

from urllib.parse import urlencode


class User:
    def __init__(self, page):
        self.page = page

    def open(self, app, site, **query):
        self.page.goto(f"{app.url}/#/annotate/{site}?{urlencode(query)}")
        return self

    @property
    def shown(self):
        """The stored page."""
        return self.page.frame_locator("iframe:not(.unready)")

    def settle(self):
        self.page.wait_for_selector(".annotator:not(.waiting) .stage:not([aria-busy]) iframe")
        self.page.wait_for_selector(".page-bar .spinner", state="detached")

    def point(self, selector):
        self.settle()
        element = self.shown.locator(selector).first
        element.evaluate("element => element.scrollIntoView({block: 'nearest'})")
        box = element.bounding_box()
        self.page.mouse.move(box["x"] + min(box["width"] / 2, 20), box["y"] + box["height"] / 2)

    def click(self, selector, *keys):
        """`keys` are pressed while the pointer is over it."""
        self.point(selector)
        for key in keys:
            self.page.keyboard.press(key)
        self.page.mouse.down()
        self.page.mouse.up()
        self.settle()

    def name(self, name, *choices):
        self.settle()
        self.page.get_by_label("Name of the new mark").fill(name)
        for choice in choices:
            self.page.locator(".new-mark").get_by_label(choice, exact=True).check()

    def choose(self, name):
        mark = self.page.locator(f".mark[data-name='{name}']")
        if mark.get_attribute("aria-expanded") == "false":
            mark.click()

    def set(self, label, value):
        """In the chosen mark's details."""
        control = self.page.locator(".details").get_by_label(label, exact=True)
        if value is True:
            control.check()
        elif label == "Type":
            control.select_option(value)
        else:
            control.fill(value)
            control.press("Enter")
        self.settle()

    def press(self, label):
        self.page.get_by_role("button", name=label, exact=True).click()
        self.settle()

    def column(self, name):
        """Of the preview."""
        self.settle()
        at = self.page.locator(".preview thead th").all_inner_texts().index(name)
        return self.page.locator(f".preview tbody tr > :nth-child({at + 1})").all_inner_texts()

    @property
    def message(self):
        return self.page.locator(".messages").inner_text()
