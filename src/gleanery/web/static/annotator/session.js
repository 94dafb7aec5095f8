// What the annotator knows and does. The views read it, and draw again when it sends "change".

import { api, path } from "../lib/api.js";
import { ROOT, markById, withChange, withNew, without } from "./tree.js";

export class Session extends EventTarget {
  /** The id of the mark that clicks are for. */
  active = null;
  /** The id of the followed link whose pages are shown. */
  link = null;
  page = null;
  preview = null;
  /** `{ tone, text, action }`, until the next thing happens. */
  message = null;
  waiting = 0;
  #past = [];
  #future = [];
  #queue = Promise.resolve();

  constructor(site, marks, signal) {
    super();
    Object.assign(this, { site, marks, signal, saved: marks, address: path`/sites/${site}` });
  }

  get isDirty() {
    return JSON.stringify(this.marks) !== JSON.stringify(this.saved);
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /** The node whose record the shown page holds. */
  get record() {
    return this.mark(this.link === null ? ROOT : this.mark(this.link).parent);
  }

  mark(id) {
    return markById(this.marks, id);
  }

  finding(id) {
    return this.preview.findings.find((finding) => finding.mark === id);
  }

  onChange(draw) {
    this.addEventListener("change", draw);
  }

  select(id) {
    this.active = id;
    this.tell(null);
  }

  tell(message) {
    this.message = message;
    this.#changed();
  }

  async start(page, link = null) {
    await this.#adopt(this.marks, { page, link });
  }

  show(page, link = this.link) {
    return this.#inTurn(async () => {
      const isNewKind = link !== this.link;
      if (isNewKind && link !== null) await this.#post("/marks/linked-pages", { marks: this.marks, link });
      await this.#adopt(this.marks, { page, link });
      if (isNewKind) this.active = null;
    });
  }

  /** With `nodePath`, the new mark gets its first click too. It tells whether that worked. */
  add(description, nodePath) {
    return this.#inTurn(async () => {
      const chosen = this.mark(this.active);
      const [marks, id] = withNew(this.marks, chosen?.kind === "node" ? chosen.id : this.record.id, description);
      await this.#commit(nodePath ? await this.#clicked(marks, id, nodePath) : marks);
      this.active = id;
    });
  }

  click(nodePath) {
    return this.#inTurn(async () => this.#commit(await this.#clicked(this.marks, this.active, nodePath)));
  }

  change(id, change) {
    return this.#inTurn(() => this.#commit(withChange(this.marks, id, change)));
  }

  remove(id) {
    return this.#inTurn(() => this.#commit(without(this.marks, id)));
  }

  import(file) {
    return this.#inTurn(async () => {
      const { marks, page, link, notices } = await this.#post("/marks/import", { ...this.shown(), ...file });
      await this.#commit(marks, { page, link });
      this.message = notices.length ? { tone: "warn", text: notices.join("\n") } : this.message;
    });
  }

  undo() {
    return this.#travel(this.#past, this.#future);
  }

  redo() {
    return this.#travel(this.#future, this.#past);
  }

  /** The server's answer, or nothing if it failed. Once they are saved, the marks start anew from the recipe. */
  async save(allowLoss) {
    let answer;
    await this.#inTurn(async () => {
      answer = await api.put(`${this.address}/marks`, { marks: this.marks, allow_loss: allowLoss });
      if (!answer.is_saved) return;
      const linkName = this.#dotted(this.marks, this.link);
      const marks = await api.get(`${this.address}/marks`);
      const link = marks.marks.find((mark) => mark.follow && mark.saved_as === linkName)?.id ?? null;
      await this.#adopt(marks, { link, page: (link === null) === (this.link === null) ? this.page : null });
      Object.assign(this, { saved: marks, active: null });
      this.#past.length = this.#future.length = 0;
    });
    return answer;
  }

  shown() {
    return { marks: this.marks, page: this.page, link: this.link };
  }

  #dotted(marks, id) {
    const mark = markById(marks, id);
    return mark?.parent ? `${this.#dotted(marks, mark.parent)}.${mark.name}` : mark?.name;
  }

  #clicked(marks, id, nodePath) {
    return this.#post("/marks/click", { marks, mark: id, spot: { page: this.page, path: nodePath, link: this.link } });
  }

  async #commit(marks, place) {
    const before = this.marks;
    await this.#adopt(marks, place);
    this.#past.push(before);
    this.#future.length = 0;
    const link = marks.marks.find((mark) => mark.follow && !markById(before, mark.id)?.follow);
    if (!link) return;
    const text = `That is a link. “${link.name}” is now the key of “${this.mark(link.parent).name}”, and is followed.`;
    this.message = { tone: "info", text, action: ["Open the linked page", () => this.show(null, link.id)] };
  }

  #travel(from, to) {
    return this.#inTurn(async () => {
      if (!from.length) return;
      const before = this.marks;
      await this.#adopt(from.at(-1));
      from.pop();
      to.push(before);
    });
  }

  /** Marks that the server refuses change nothing. */
  async #adopt(marks, { page, link } = this) {
    if (link !== null && !markById(marks, link)?.follow) [page, link] = [null, null];
    const preview = await this.#post("/marks/preview", { marks, page, link });
    Object.assign(this, { marks, link, preview, page: preview.page });
    if (!this.mark(this.active)) this.active = null;
  }

  /** One thing at a time, since each starts from the marks that the one before left. */
  #inTurn(work) {
    this.waiting += 1;
    this.dispatchEvent(new Event("wait"));
    this.#queue = this.#queue.then(async () => {
      this.message = null;
      try {
        await work();
        return true;
      } catch (error) {
        if (!error.code && !this.signal.aborted) reportError(error);
        this.message = { tone: "bad", text: error.message };
        return false;
      } finally {
        this.waiting -= 1;
        this.#changed();
        this.dispatchEvent(new Event("wait"));
      }
    });
    return this.#queue;
  }

  #post(route, body) {
    return api.post(this.address + route, body, { signal: this.signal });
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}
