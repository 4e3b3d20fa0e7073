// The one-bit memory: run it with the sliders' weights, and draw what it does.

const ROWS = ["W[0] write", "W[1] value", "U[0] old h", "b"];
const COLUMNS = ["input gate", "forget gate", "output gate", "candidate"];
const [LEFT, STEP, HEIGHT, GAP] = [64, 17, 40, 12]; // of the drawing

const sigmoid = (z) => 1 / (1 + Math.exp(-z));
let weights; // the rows of W, then U, then b

// `lstm_step` in nn/equations.py, with one unit, over the whole sequence.
function run() {
  let [h, c] = [0, 0];
  return data.values.map((value, t) => {
    const inputs = [data.writes[t], value, h, 1];
    const z = (column) => inputs.reduce((sum, input, row) => sum + input * weights[row][column], 0);
    const [i, f, o, g] = [sigmoid(z(0)), sigmoid(z(1)), sigmoid(z(2)), Math.tanh(z(3))];
    c = f * c + i * g;
    h = o * Math.tanh(c);
    return { value, i, f, o, g, c, h };
  });
}

// The value that was last written, at each step. It is 0 before the first write.
const bits = data.writes.map((_, t) => data.values[data.writes.lastIndexOf(1, t)] ?? 0);

function shape(tag, attributes, text = "") {
  const made = document.createElementNS(byId("traces").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return made;
}

function panel(name, values, place) {
  const high = Math.ceil(Math.max(1, ...values.map(Math.abs)) - 0.01);
  const low = ["i", "f", "o"].includes(name) ? 0 : -high;
  const top = GAP / 2 + place * (HEIGHT + GAP);
  const x = (t) => LEFT + t * STEP;
  const y = (value) => top + (HEIGHT * (high - value)) / (high - low);
  const band = (kind, t, steps, from, to) =>
    shape("rect", { class: kind, x: x(t), width: steps * STEP, y: y(to), height: y(from) - y(to) });
  const goal = (bit, t) => (bit > 0 ? band("goal", t, 1, 0.5, 1) : band("goal", t, 1, -1, -0.5));
  const points = values.map((value, t) => `${x(t)},${y(value)} ${x(t + 1)},${y(value)}`).join(" ");
  const tick = (limit) => shape("text", { class: "limit", x: LEFT - 4, y: y(limit) }, limit);
  return [
    band("panel", 0, values.length, low, high),
    ...data.writes.flatMap((write, t) => (write ? band("write", t, 1, low, high) : [])),
    ...bits.flatMap((bit, t) => (bit && name === "h" ? goal(bit, t) : [])),
    shape("text", { x: 22, y: top + HEIGHT / 2 }, name),
    ...[low, high].map(tick),
    shape("polyline", { id: `trace-${name}`, points }),
  ];
}

function redraw() {
  const steps = run();
  const names = Object.keys(steps[0]);
  const panels = names.flatMap((name, k) => panel(name, steps.map((step) => step[name]), k));
  const size = [LEFT + steps.length * STEP, names.length * (HEIGHT + GAP)];
  byId("traces").replaceChildren(...panels);
  byId("traces").setAttribute("viewBox", [0, 0, ...size]);

  const right = steps.filter(({ h }, t) => bits[t] * h > 0.5).length;
  byId("verdict").textContent =
    `h shows the bit at ${right} of the ${bits.filter(Boolean).length} steps since the first ` +
    "write. The exercise also asks it to last for a hundred.";
  const [write, value, h, b] = weights.map((row) => `[${row.join(", ")}]`);
  byId("code").textContent =
    `W = np.array([${write}, ${value}])\nU = np.array([${h}])\nb = np.array(${b})`;
}

function slider(row, column) {
  const start = weights[row][column];
  const reach = Math.max(20, Math.ceil(Math.abs(start)));
  const ariaLabel = `${ROWS[row]}, ${COLUMNS[column]}`;
  const input = element("input", { type: "range", min: -reach, max: reach, step: 0.5, ariaLabel });
  const shown = element("span", {}, decimal(start, 1));
  input.value = start;
  input.oninput = () => {
    weights[row][column] = input.valueAsNumber;
    shown.textContent = decimal(input.valueAsNumber, 1);
    redraw();
  };
  return element("td", {}, shown, input);
}

function reset() {
  weights = structuredClone(data.weights);
  const [heading] = byId("sliders").rows;
  const rows = ROWS.map((name, row) => {
    const sliders = COLUMNS.map((_, column) => slider(row, column));
    return element("tr", {}, element("th", { scope: "row" }, name), ...sliders);
  });
  byId("sliders").replaceChildren(heading, ...rows);
  redraw();
}

byId("reset").onclick = reset;
reset();
