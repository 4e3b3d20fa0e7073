// The conversation as buttons, and the colours that go on them.

// From -1 (blue) through 0 (plain) to 1 (orange).
function shade(share) {
  const colour = share < 0 ? "var(--negative)" : "var(--positive)";
  return `color-mix(in srgb, ${colour} ${Math.round(100 * Math.abs(share))}%, var(--panel))`;
}

const largest = (numbers) => Math.max(...numbers.map(Math.abs));

function drawScale(legend, lowLabel, highLabel, signed = true) {
  const ramp = element("span");
  ramp.style.background = `linear-gradient(to right, ${(signed ? [-1, 0, 1] : [0, 1]).map(shade)})`;
  legend.replaceChildren(lowLabel, ramp, highLabel);
}

// Returns a button for each word. `after(segment)` gives what else is to stand in that segment.
function drawTranscript(container, after = () => []) {
  let turn, segment;
  const buttons = data.words.map((word, n) => {
    if (word.turn !== data.words[n - 1]?.turn) {
      const { speaker } = data.segments[word.segment];
      const name = element("div", { className: "speaker", dir: "auto" }, speaker);
      turn = element("div");
      container.append(element("div", { className: "turn" }, name, turn));
    }
    if (word.segment !== data.words[n - 1]?.segment) {
      segment = turn.appendChild(element("div", { className: "segment" }));
    }
    const className = word.known ? "word" : "word unknown";
    const text = element("span", { dir: "auto" }, word.text);
    const button = segment.appendChild(element("button", { className }, text, element("small")));
    if (word.segment !== data.words[n + 1]?.segment) segment.append(...after(word.segment));
    return button;
  });
  const longestName = Math.max(...data.segments.map(({ speaker }) => speaker.length));
  container.style.setProperty("--name-width", `${Math.min(20, longestName) + 1}ch`);
  container.addEventListener("keydown", moveByKey);
  return buttons;
}

// Only the chosen button is a stop for Tab, or a keyboard would have to go through every word.
function markChosen(container, chosen) {
  for (const button of container.querySelectorAll("button")) {
    button.ariaPressed = button === chosen;
    button.tabIndex = button === chosen ? 0 : -1;
  }
}

function moveByKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const buttons = [...event.currentTarget.querySelectorAll("button")];
  const here = buttons.indexOf(event.target);
  const turn = event.target.closest(".turn");
  const moves = {
    ArrowLeft: buttons[here - 1],
    ArrowRight: buttons[here + 1],
    ArrowUp: turn?.previousSibling?.querySelector("button"),
    ArrowDown: turn?.nextSibling?.querySelector("button"),
    Home: buttons[0],
    End: buttons.at(-1),
  };
  if (!(event.key in moves)) return;
  event.preventDefault();
  moves[event.key]?.focus();
  moves[event.key]?.click();
}
