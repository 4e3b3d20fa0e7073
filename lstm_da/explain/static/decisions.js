// "What the model decides": ends and acts, and each word's saliency for the one that is chosen.

function percent(probability) {
  if (probability < 0.005) return "<1%";
  return probability >= 0.995 ? ">99%" : `${Math.round(100 * probability)}%`;
}

function choose(button, decision, claim, note = "") {
  const saliency = data.words.map((_, n) => decision.saliency[n - decision.first] ?? 0);
  const top = largest(saliency);
  decisionButtons.forEach((word, n) => {
    word.style.background = shade(top ? saliency[n] / top : 0);
    word.title = `saliency ${decimal(saliency[n], 3)}`;
  });
  drawScale(byId("decision-scale"), `against, ${decimal(-top, 3)}`, `${decimal(top, 3)}, for`);
  markChosen(byId("decision-words"), button);

  const strongest = [...saliency.keys()]
    .filter((n) => saliency[n])
    .sort((m, n) => Math.abs(saliency[n]) - Math.abs(saliency[m]))
    .slice(0, 5)
    .map((n) => `“${data.words[n].text}” ${saliency[n] > 0 ? "+" : ""}${decimal(saliency[n], 3)}`);
  byId("decision").replaceChildren(
    element("b", {}, `${claim}: ${percent(decision.probability)}.`),
    ` ${note}`,
    element("br"),
    `The most salient words: ${strongest.join(", ") || "none"}.`,
  );
}

function actButtons(number) {
  const { acts, colour } = data.segments[number];
  const text = data.words.filter((word) => word.segment === number).map((word) => word.text);
  const buttons = acts.map((act) => {
    const label = `${act.name} ${percent(act.probability)}`;
    const button = element("button", { className: "act" }, label);
    button.onclick = () => choose(button, act, `The act of “${text.join(" ")}” is ${act.name}`);
    return button;
  });
  buttons[0].style.setProperty("--colour", colour);
  return [element("span", { className: "acts" }, ...buttons)];
}

const decisionButtons = drawTranscript(byId("decision-words"), actButtons);
decisionButtons.forEach((button, n) => {
  const { text, end, note } = data.words[n];
  button.lastChild.textContent = percent(end.probability);
  button.style.setProperty("--probability", `${100 * end.probability}%`);
  button.onclick = () => choose(button, end, `A segment ends at “${text}”`, note);
});
document.querySelector(".act").click();
