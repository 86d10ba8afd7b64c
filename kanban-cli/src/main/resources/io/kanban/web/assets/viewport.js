// Pans and zooms a drawing inside a box: by dragging, pinching, the wheel, keys or buttons.

const LEAST_SCALE = 0.02;
const MOST_SCALE = 2;
const LEGIBLE = 0.7;
const MARGIN = 28;
/** A press that moves less than this is a click. */
const SLACK = 5;
const PANS = { ArrowLeft: [80, 0], ArrowRight: [-80, 0], ArrowUp: [0, 80], ArrowDown: [0, -80] };

export class Viewport {
  #x = 0;
  #y = 0;
  #scale = 1;
  #box;
  #size;
  #pointers = new Map();
  #travelled = 0;

  /** Call it after each drawing. The box's first `g` is what moves. */
  attach(box, size) {
    [this.#box, this.#size] = [box, size];
    this.#apply();
  }

  /** The handlers for the box. */
  props = {
    onpointerdown: (event) => {
      if (event.isPrimary) this.#pointers.clear();
      this.#pointers.set(event.pointerId, [event.clientX, event.clientY]);
      this.#travelled = 0;
    },
    onpointermove: (event) => this.#drag(event),
    onpointerup: (event) => this.#pointers.delete(event.pointerId),
    ondragstart: (event) => event.preventDefault(),
    onwheel: (event) => {
      event.preventDefault();
      const [across, down] = [event.deltaX, event.deltaY].map((delta) => (event.deltaMode ? 20 * delta : delta));
      if (event.ctrlKey || event.metaKey) this.zoom(Math.exp(-down / 300), this.#inBox([event.clientX, event.clientY]));
      else this.pan(-across, -down);
    },
    onkeydown: (event) => {
      const zooms = { '+': () => this.zoom(1.25), '=': () => this.zoom(1.25), '-': () => this.zoom(0.8), 0: () => this.fit() };
      const action = PANS[event.key] ? () => this.pan(...PANS[event.key]) : zooms[event.key];
      if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
    },
  };

  pan(across, down) {
    const [width, height] = this.#visible();
    const keep = (offset, room, length) => Math.min(room - MARGIN, Math.max(MARGIN - length * this.#scale, offset));
    [this.#x, this.#y] = [keep(this.#x + across, width, this.#size.width), keep(this.#y + down, height, this.#size.height)];
    this.#apply();
  }

  /** What is at the point stays there. By default that is the middle of the box. */
  zoom(factor, [x, y] = this.#visible().map((length) => length / 2)) {
    const scale = Math.min(MOST_SCALE, Math.max(LEAST_SCALE, this.#scale * factor));
    this.#x = x - ((x - this.#x) * scale) / this.#scale;
    this.#y = y - ((y - this.#y) * scale) / this.#scale;
    this.#scale = scale;
    this.#apply();
  }

  fit() {
    this.#scale = this.#fitting();
    this.centre([this.#size.width / 2, this.#size.height / 2]);
  }

  /** Shows all of the drawing if it is legible so, and otherwise as much as fits around the point. */
  open(point) {
    if (this.#fitting() >= LEGIBLE) return this.fit();
    this.#scale = 0.85;
    this.centre(point);
    const [width, height] = this.#visible();
    const filling = (offset, room, length) => (length + 2 * MARGIN < room ? (room - length) / 2 : Math.min(MARGIN, Math.max(room - MARGIN - length, offset)));
    [this.#x, this.#y] = [filling(this.#x, width, this.#size.width * this.#scale), filling(this.#y, height, this.#size.height * this.#scale)];
    this.#apply();
  }

  centre([x, y], legibly = false) {
    if (legibly) this.#scale = Math.max(this.#scale, LEGIBLE);
    const [width, height] = this.#visible();
    [this.#x, this.#y] = [width / 2 - x * this.#scale, height / 2 - y * this.#scale];
    this.#apply();
  }

  /** How far a point of the drawing is from the middle of the box: 1 at its edge. */
  remoteness([x, y]) {
    const [width, height] = this.#visible();
    return Math.max(Math.abs((2 * (this.#x + x * this.#scale)) / width - 1), Math.abs((2 * (this.#y + y * this.#scale)) / height - 1));
  }

  /** Makes up for a point of the drawing having moved, so that it stays where it was on the screen. */
  follow([fromX, fromY], [toX, toY]) {
    this.#x += (fromX - toX) * this.#scale;
    this.#y += (fromY - toY) * this.#scale;
  }

  #drag(event) {
    const before = this.#pointers.get(event.pointerId);
    if (!before || !event.buttons) return;
    const now = [event.clientX, event.clientY];
    const distance = ([ax, ay], [bx, by]) => Math.hypot(ax - bx, ay - by);
    this.#pointers.set(event.pointerId, now);
    this.#travelled += distance(before, now);
    // Capturing the pointer also keeps the end of a drag from being a click on a task.
    if (this.#travelled > SLACK) this.#box.setPointerCapture(event.pointerId);
    const other = [...this.#pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (other) this.zoom(distance(now, other) / Math.max(1, distance(before, other)), this.#inBox(other));
    else this.pan(now[0] - before[0], now[1] - before[1]);
  }

  #fitting() {
    const [width, height] = this.#visible();
    return Math.max(LEAST_SCALE / 4, Math.min(1.1, (width - 2 * MARGIN) / this.#size.width, (height - 2 * MARGIN) / this.#size.height));
  }

  /** The size of the box without what a task's panel covers, unless that is nearly all of it. */
  #visible() {
    const { width, height } = this.#box.getBoundingClientRect();
    const free = width - (document.querySelector('.panel')?.offsetWidth ?? 0);
    return [free > 200 ? free : width, height];
  }

  #inBox([x, y]) {
    const { left, top } = this.#box.getBoundingClientRect();
    return [x - left, y - top];
  }

  #apply() {
    this.#box.querySelector('g').setAttribute('transform', `translate(${this.#x} ${this.#y}) scale(${this.#scale})`);
  }
}
