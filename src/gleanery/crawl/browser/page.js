// Runs in a rendered page. `tab.py` calls these by name.
({
  size() {
    return [document.getElementsByTagName('*').length, document.body?.textContent.length ?? 0];
  },

  // The document, with its open shadow roots as declarative ones, and whether it links to routes of its own.
  snapshot() {
    const shadowRoots = [];
    const visit = root => {
      for (const {shadowRoot} of root.querySelectorAll('*')) if (shadowRoot) shadowRoots.push(shadowRoot), visit(shadowRoot);
    };
    visit(document);
    const html = document.documentElement;
    const doctype = document.doctype ? new XMLSerializer().serializeToString(document.doctype) : '';
    const markup = shadowRoots.length
      ? html.cloneNode().outerHTML.replace(/<\/html>$/, () => html.getHTML({shadowRoots}) + '</html>')
      : html.outerHTML;
    const here = location.href.split('#')[0];
    const isRoute = link => /^#(!\/?|\/)[^/?]/.test(link.hash) && link.href.split('#')[0] === here;
    return [doctype + markup, [...document.links].some(isRoute)];
  },

  // Scrolls each box to its end, or by one window; returns whether any moved.
  async scroll(way) {
    let moved = false;
    for (const box of document.querySelectorAll('html, body, main, section, div, ul, ol')) {
      if (box.scrollHeight <= box.clientHeight) continue;
      const before = box.scrollTop;
      const top = {start: 0, step: before + box.clientHeight, end: box.scrollHeight}[way];
      box.scrollTo({top, behavior: 'instant'});
      moved ||= box.scrollTop !== before;
    }
    // A page that fits in the window can't scroll, and may still be waiting for the event.
    if (!moved) window.dispatchEvent(new Event('scroll'));
    // The page hears of the scrolling only with the next frame.
    await new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)));
    return moved;
  },

  loadMore([controls, wording, names, longest, lastWasFruitless]) {
    const spent = (window.gleanerySpent ??= new WeakSet());
    if (lastWasFruitless) spent.add(window.gleaneryClicked);
    const control = [...document.querySelectorAll(controls)].findLast(node => {
      const label = (node.textContent || node.value || '').replace(/\s+/g, ' ').trim();
      const fits = new RegExp(wording, 'i').test(label) || new RegExp(names, 'i').test(`${node.id} ${node.className}`);
      return fits && label.length <= longest && !node.disabled && !spent.has(node) && node.checkVisibility();
    });
    (window.gleaneryClicked = control)?.click();
    return Boolean(control);
  },

  // Notes the rows of each list. Returns how many have been seen in the lists that replace their rows.
  noteRows(isFirstLook) {
    const lists = isFirstLook ? (window.gleaneryLists = new Map()) : (window.gleaneryLists ??= new Map());
    const placeOf = node => (node ? `${placeOf(node.parentElement)}/${node.tagName}#${node.id}.${node.classList[0]}` : '');
    const counts = new Map();
    for (const box of document.querySelectorAll('ul, ol, tbody, div, section, main')) {
      const rows = new Map([...box.children].map(row => [row.textContent.trim(), row]).filter(([text]) => text));
      const kind = placeOf(box);
      counts.set(kind, (counts.get(kind) ?? 0) + 1);
      const place = `${kind}:${counts.get(kind)}`;
      if (!lists.has(place) && (rows.size < 3 || new Set([...rows.values()].map(row => row.tagName)).size > 1)) continue;
      if (!lists.has(place)) lists.set(place, {shown: [], seen: new Map(), replaces: false});
      const list = lists.get(place);
      // A row that has only gained or changed a little text is still there.
      const links = new Set([...box.querySelectorAll('a')].map(link => link.href));
      const text = box.textContent;
      const gone = list.shown.filter(([words, link]) => !text.includes(words) && !links.has(link));
      const isNew = [...rows.keys()].some(words => !list.seen.has(words));
      list.replaces ||= isNew && gone.length >= Math.max(3, list.shown.length / 4);
      list.shown = [...rows].map(([words, row]) => [words, (row.closest('a') ?? row.querySelector('a'))?.href]);
      list.box = box;
      for (const [words, row] of rows) if (!list.seen.has(words)) list.seen.set(words, row.cloneNode(true));
    }
    return [...lists.values()].reduce((sum, list) => sum + (list.replaces ? list.seen.size : 0), 0);
  },

  // Puts all the rows that were seen into the list that has shown the most.
  restoreRows() {
    const lists = [...window.gleaneryLists.values()].filter(list => list.replaces && list.box.isConnected);
    const list = lists.sort((one, other) => other.seen.size - one.seen.size)[0];
    // A copy of the box has none of the listeners that would take the rows away again.
    const box = list?.box.cloneNode();
    box?.append(...list.seen.values());
    list?.box.replaceWith(box);
  },

  click([controls, place]) {
    const control = document.querySelectorAll(controls)[place];
    if (control?.tagName === 'OPTION') {
      control.selected = true;
      for (const kind of ['input', 'change']) control.dispatchEvent(new Event(kind, {bubbles: true}));
    } else control?.click();
    return Boolean(control);
  },

  // Fills in the fields as typing would, and returns the name of one that the page lacks.
  fill(values) {
    const fieldIn = (scope, name) => [...scope.querySelectorAll('input, select, textarea, button')].filter(
      field => field.name === name || field.id === name);
    const names = Object.keys(values);
    const forms = [...document.forms].filter(form => names.every(name => fieldIn(form, name).length));
    const scope = forms.sort((one, other) => one.elements.length - other.elements.length)[0] ?? document;
    for (const [name, value] of Object.entries(values)) {
      const fields = fieldIn(scope, name);
      const field = fields.find(one => one.value === value) ?? fields[0];
      if (!field) return name;
      window.gleaneryFilled = field;
      if (['radio', 'checkbox'].includes(field.type)) {
        if (!field.checked) field.click();
        continue;
      }
      const option = [...(field.options ?? [])].find(one => one.text.toLowerCase() === value.toLowerCase());
      // Frameworks replace the element's own setter, and would then not see the change.
      Object.getOwnPropertyDescriptor(Object.getPrototypeOf(field), 'value').set.call(field, option?.value ?? value);
      for (const kind of ['input', 'change']) field.dispatchEvent(new Event(kind, {bubbles: true}));
    }
    return null;
  },

  showsField(names) {
    const fields = [...document.querySelectorAll('input, select, textarea')].filter(field => field.checkVisibility());
    return names.every(name => fields.some(field => field.name === name || field.id === name));
  },

  // Presses the first button after the filled fields; returns false if there is none, and Enter must do.
  submit() {
    const field = window.gleaneryFilled;
    const buttons = [...(field.form ?? document).querySelectorAll('button, input[type=submit], input[type=button]')]
      .filter(one => one === field || field.compareDocumentPosition(one) & Node.DOCUMENT_POSITION_FOLLOWING);
    const button = buttons.find(one => one.type === 'submit') ?? buttons.find(one => one.type !== 'reset');
    button ? button.click() : field.focus();
    return Boolean(button);
  },
})
