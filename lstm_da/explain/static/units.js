// "What the units hold": the words coloured by one unit, and that unit's step on the diagram.

const GATES = ["i", "f", "o"];
const CONTROLS = ["reader", "direction", "unit", "value"];

// Undoes `_reader` in page.py.
async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const lowAndHigh = new Uint8Array(await new Response(stream).arrayBuffer());
  const count = lowAndHigh.length / 2;
  return new Int16Array(count).map((_, k) => lowAndHigh[k] | (lowAndHigh[count + k] << 8));
}

const hundredths = await Promise.all(data.readers.map((reader) => unpack(reader.packed)));
const hasGates = data.values.includes("f");
const view = { word: 0, reader: 0, direction: 0, unit: 0, value: data.values[0] };

// One of the chosen unit's values, at every word.
function series(value) {
  const block = view.direction * data.values.length + data.values.indexOf(value);
  const start = (block * data.readers[view.reader].units + view.unit) * data.words.length;
  return data.words.map((_, n) => hundredths[view.reader][start + n] / 100);
}

// The words in the order in which the chosen LSTM reads them, as one list for each run of it.
function runs() {
  const { reads } = data.readers[view.reader];
  const byRun = Map.groupBy(data.words.keys(), (n) => data.words[n][reads]);
  return [...byRun.values()].map((run) => (view.direction ? run.reverse() : run));
}

function show(changes) {
  Object.assign(view, changes);
  const { directions, units } = data.readers[view.reader];
  view.direction = Math.min(view.direction, directions - 1);
  view.unit = Math.min(view.unit, units - 1);
  byId("direction").disabled = directions === 1;
  byId("unit").max = units - 1;
  for (const name of CONTROLS) byId(name).value = view[name];
  const offer = data.offered.find((unit) => CONTROLS.every((name) => unit[name] === view[name]));
  byId("offered").value = data.offered.indexOf(offer);
  byId("tip").textContent = offer
    ? `${offer.tip} (Correlation on the practice corpus: ${decimal(offer.correlation)}.)`
    : "Most units follow nothing that is easy to name. Look for words at which this one jumps.";
  colourWords();
  if (hasGates) drawStep();
}

function colourWords() {
  const values = series(view.value);
  const top = Math.max(1, largest(values));
  unitButtons.forEach((button, n) => {
    button.style.background = shade(values[n] / top);
    button.lastChild.textContent = decimal(values[n]);
  });
  if (GATES.includes(view.value)) drawScale(byId("unit-scale"), "0, shut", "1, open", false);
  else drawScale(byId("unit-scale"), decimal(-top), decimal(top));
  markChosen(byId("unit-words"), unitButtons[view.word]);
}

function drawStep() {
  const run = runs().find((words) => words.includes(view.word));
  const t = run.indexOf(view.word);
  const now = Object.fromEntries(data.values.map((value) => [value, series(value)[view.word]]));
  for (const state of ["c", "h"]) now[`old ${state}`] = t ? series(state)[run[t - 1]] : 0;

  const at = (value) => decimal(now[value]);
  for (const label of document.querySelectorAll("[data-show]")) {
    label.textContent = at(label.dataset.show);
  }
  for (const box of document.querySelectorAll("[data-fill]")) {
    box.style.fill = shade(now[box.dataset.fill]);
  }
  byId("input").textContent = `x at “${data.words[view.word].text}”`;
  byId("step").textContent = `Step ${t + 1} of ${run.length}`;
  byId("sums").textContent =
    `c = ${at("f")} × ${at("old c")} + ${at("i")} × ${at("g")} = ${at("c")}\n` +
    `h = ${at("o")} × tanh(${at("c")}) = ${at("h")}`;
}

function step(by) {
  const order = runs().flat();
  show({ word: order.at((order.indexOf(view.word) + by) % order.length) });
}

data.offered.forEach((offer, k) => {
  const layer = data.readers[offer.reader].name;
  byId("offered").append(new Option(`${offer.follows}: ${layer}`, k));
});
byId("offered").append(Object.assign(new Option("Another unit", -1), { disabled: true }));
byId("offered").oninput = ({ target }) => show(data.offered[target.value]);
byId("suggestions").hidden = !data.offered.length;
byId("diagram").hidden = !hasGates;
byId("units").hidden = !data.readers.length;
for (const option of [...byId("value").options]) {
  if (!data.values.includes(option.value)) option.remove();
}

const unitButtons = drawTranscript(byId("unit-words"));
unitButtons.forEach((button, word) => {
  button.onclick = ({ detail: clicks }) => {
    show({ word });
    if (clicks) byId("diagram").scrollIntoView({ block: "nearest" }); // a key makes no clicks
  };
});

byId("model").textContent = data.model;
byId("missing").textContent = data.missing;
byId("reader").append(...data.readers.map((reader, k) => new Option(reader.name, k)));
for (const name of CONTROLS) {
  byId(name).oninput = ({ target }) => {
    if (target.value === "" || !target.validity.valid) return; // a unit's number, half typed
    show({ [name]: name === "value" ? target.value : Number(target.value) });
  };
}
byId("unit").onblur = () => show({});
byId("back").onclick = () => step(-1);
byId("on").onclick = () => step(1);

// A forward unit is the easiest to follow, as it reads the way that we do.
if (data.readers.length) show(data.offered.find((offer) => !offer.direction) ?? data.offered[0]);
