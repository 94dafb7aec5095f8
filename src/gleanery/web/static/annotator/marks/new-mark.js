// The three things that the user says before a click: a name, node or field, one or many.

import { button, segmented } from "../../lib/widgets/controls.js";
import { fill, h } from "../../lib/dom.js";

const HINTS = {
  field: ["A value, such as a title or a price.", "A list of values, such as genres."],
  node: ["A record within this one, such as its seller.", "A list of records, such as a cast, in a table of its own."],
};

export class NewMark {
  #choice = { kind: "field", many: false };
  #choices = h("div.halves");
  #hint = h("p.hint");

  /** `onNamed` is called when the user goes on by keyboard. */
  constructor(session, onNamed) {
    this.session = session;
    this.name = h("input.grow", {
      placeholder: "Name, such as title",
      "aria-label": "Name of the new mark",
      autocomplete: "off",
      maxlength: 60,
      oninput: () => this.#draw(),
    });
    const add = async () => (this.isNamed ? (await this.add()) && onNamed() : this.name.focus());
    this.name.addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && add());
    const row = h("div.row", {}, this.name, button("Add", add, { icon: "plus" }));
    this.element = h("section.new-mark", { "aria-label": "New mark" }, row, this.#choices, this.#hint);
    this.#reset();
  }

  get isNamed() {
    return this.name.value.trim() !== "";
  }

  /** The form is emptied at once, so that a quick second click goes to the same mark. If it fails, it is filled again. */
  async add(nodePath) {
    const [name, choice] = [this.name.value.trim(), this.#choice];
    this.#reset();
    const isAdded = await this.session.add({ name, ...choice }, nodePath);
    if (!isAdded && !this.isNamed) this.#reset(name, choice);
    return isAdded;
  }

  #reset(name = "", choice = { kind: "field", many: false }) {
    [this.name.value, this.#choice] = [name, choice];
    const choose = (key) => (value) => {
      this.#choice = { ...this.#choice, [key]: value };
      this.#draw();
    };
    fill(
      this.#choices,
      segmented(
        "Kind",
        [
          ["field", "Field"],
          ["node", "Node"],
        ],
        choice.kind,
        choose("kind"),
      ),
      segmented(
        "How many",
        [
          [false, "One"],
          [true, "Many"],
        ],
        choice.many,
        choose("many"),
      ),
    );
    this.#draw();
  }

  #draw() {
    const { kind, many } = this.#choice;
    fill(this.#hint, HINTS[kind][Number(many)], this.isNamed && h("strong", {}, ` Now click ${many ? "one" : "it"}.`));
  }
}
