// What every page needs: its data, two helpers, and good manners inside a notebook.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

// Children that are strings become text, never markup.
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const decimal = (number, digits = 2) =>
  Number(number.toFixed(digits)).toFixed(digits).replace("-", "−"); // twice, to lose "-0.00"

if (window.frameElement) {
  const fitFrame = () => {
    frameElement.style.height = `${Math.ceil(document.body.getBoundingClientRect().height)}px`;
  };
  new ResizeObserver(fitFrame).observe(document.body);

  // JupyterLab's theme need not be the system's.
  const notebook = parent.document.body;
  const followTheme = () => {
    const scheme = { true: "light", false: "dark" }[notebook.dataset.jpThemeLight];
    document.documentElement.style.colorScheme = scheme ?? "";
  };
  new MutationObserver(followTheme).observe(notebook, { attributeFilter: ["data-jp-theme-light"] });
  followTheme();
}
