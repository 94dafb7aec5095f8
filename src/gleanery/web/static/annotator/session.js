// What the annotator knows and does. The views read it, and draw again when it sends "change".

import { api, path } from "../lib/api.js";
import { ROOT, markById, withChange, withNew, without } from "./marks/tree.js";

export class Session extends EventTarget {
  /** The id of the mark that clicks are for. */
  active = null;
  /** The id of the followed link whose pages are shown. */
  link = null;
  page = null;
  preview = null;
  /** `{ tone, text, action }`, until the next thing happens. */
  message = null;
  /** `{ text, choices, mark }`, until the next thing is done to the marks. */
  question = null;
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
      await (nodePath ? this.#click(marks, id, nodePath) : this.#commit(marks));
      this.active = id;
    });
  }

  click(nodePath) {
    return this.#inTurn(() => this.#click(this.marks, this.active, nodePath));
  }

  change(id, change) {
    return this.#inTurn(async () => {
      await this.#commit(withChange(this.marks, id, change));
      if (change.part || change.type) await this.#ask(this.marks, id);
    });
  }

  answer(choice) {
    const { question } = this;
    return this.#inTurn(async () => {
      if (this.question !== question) return;
      const { mark } = question;
      await this.#commit(choice.marks);
      await this.#ask(this.marks, mark);
    });
  }

  dismiss() {
    this.question = null;
    this.tell(null);
  }

  /** Whether what is under way succeeded, once it has ended. */
  async settled() {
    return this.waiting === 0 || this.#queue;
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
      const marks = await api.get(`${this.address}/marks`);
      await this.#startAnew(marks, marks);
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

  async #click(marks, id, nodePath) {
    const spot = { page: this.page, path: nodePath, link: this.link };
    await this.#commit(await this.#post("/marks/click", { marks, mark: id, spot }));
    this.active = id;
    this.#changed();
    await this.#ask(marks, id, spot);
  }

  /** With a `spot`, `marks` are those before that click. A question with only one answer is answered at once. */
  async #ask(marks, mark, spot) {
    const question = await this.#post("/marks/question", { marks, mark, spot, link: this.link });
    if (!question) return;
    const { text, choices } = question;
    if (choices.length > 1) this.question = { text, choices, mark };
    else this.message = { tone: choices.length ? "info" : "warn", text };
    if (choices.length === 1) await this.#commit(choices[0].marks);
  }

  async #commit(marks, place) {
    const before = this.marks;
    await this.#adopt(marks, place);
    if (JSON.stringify(marks) === JSON.stringify(before)) return;
    this.#past.push(before);
    this.#future.length = 0;
    const link = marks.marks.find((mark) => mark.follow && !markById(before, mark.id)?.follow);
    if (!link) return;
    const text = `That is a link. “${link.name}” is now the key of “${this.mark(link.parent).name}”, and is followed.`;
    this.message = { tone: "info", text, action: ["Open the linked page", () => this.show(null, link.id)] };
  }

  /** If the schema was changed elsewhere, the message offers to lay the unsaved marks over it. */
  async #refusal(error) {
    const body = { marks: this.marks, base: this.saved };
    const merged = error.code === "invalid" && (await this.#post("/marks/merge", body).catch(() => null));
    if (!merged) return { tone: "bad", text: error.message };
    const takeOver = () => this.#inTurn(() => this.#takeOver(merged));
    return { tone: "bad", text: error.message, action: [this.isDirty ? "Keep my marks" : "Load it", takeOver] };
  }

  async #takeOver({ marks, saved, notices }) {
    await this.#startAnew(marks, saved);
    const text = this.isDirty ? "Your marks now lie on the changed schema. Check them, and save." : "Loaded.";
    this.message = { tone: notices.length ? "warn" : "info", text: [text, ...notices].join("\n") };
  }

  /** The marks have other ids than before, so nothing that was done can be undone. */
  async #startAnew(marks, saved) {
    const linkName = this.#dotted(this.marks, this.link);
    const link = marks.marks.find((mark) => mark.follow && this.#dotted(marks, mark.id) === linkName)?.id ?? null;
    await this.#adopt(marks, { link, page: (link === null) === (this.link === null) ? this.page : null });
    Object.assign(this, { saved, active: null });
    this.#past.length = this.#future.length = 0;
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
    if (marks !== this.marks) this.question = null;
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
        this.message = await this.#refusal(error);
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
