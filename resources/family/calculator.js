// The estimate follows the answers. They are kept in this tab's own history entry, and in no address.
const form = document.querySelector("form");
const [added, result, statusLine] = ["added", "result", "status"].map((id) => document.getElementById(id));
const visited = new Set(); // a blank age is no mistake until its box has been left
let latest = 0;
let errors = {};

function add(name) {
  const template = document.getElementById(name.replace(/\d+$/, ""));
  added.insertAdjacentHTML("beforeend", template.innerHTML.replaceAll("NAME", name));
}

function relabel() {
  for (const relative of form.querySelectorAll(".relative")) {
    const affected = form.elements[`${relative.dataset.name}_affected`].value;
    const age = relative.querySelector(".age");
    age.querySelector("span").textContent = affected === "yes" ? "Age when it began" : "Age now, or at death";
    age.classList.toggle("unasked", !affected);
    age.querySelector("input").disabled = !affected;
  }
  for (const button of form.querySelectorAll("[data-kind]")) {
    button.disabled = added.children.length >= form.dataset.mostAdded;
  }
}

function showErrors() {
  for (const field of form.querySelectorAll("input, select")) {
    const id = `${field.id}_error`;
    const isPending = document.activeElement === field || !field.value;
    const message = visited.has(field.id) || !isPending || field.tagName === "SELECT" ? errors[field.id] : "";
    if ((document.getElementById(id)?.textContent ?? "") === (message ?? "")) continue;
    document.getElementById(id)?.remove();
    field.removeAttribute("aria-invalid");
    field.removeAttribute("aria-describedby");
    if (!message) continue;
    field.after(Object.assign(document.createElement("span"), { id, className: "error", textContent: message }));
    field.setAttribute("aria-invalid", "true");
    field.setAttribute("aria-describedby", id);
  }
}

function summary() {
  const fields = Object.keys(errors);
  const names = [...form.querySelectorAll("input, select")]
    .filter((field) => fields.includes(field.id))
    .map((field) => (field.id.startsWith("you_") ? "You" : field.closest("fieldset").firstElementChild.textContent));
  if (fields.join() === "you_age" && !form.elements.you_age.value) return "Enter your age to see your estimate.";
  return `No estimate yet. Check the answers for: ${[...new Set(names)].join("; ")}.`;
}

async function update() {
  relabel();
  const answers = [...new FormData(form)];
  const number = ++latest;
  history.replaceState(answers, "");
  result.setAttribute("aria-busy", "true");
  statusLine.textContent = "";
  let answer;
  try {
    answer = await (await fetch("estimate", { method: "POST", body: new URLSearchParams(answers) })).json();
  } catch {
    answer = { errors: {} };
  }
  if (number !== latest) return;
  errors = answer.errors;
  showErrors();
  result.innerHTML = answer.result ?? "<p></p>";
  if (!answer.result) {
    const hasErrors = Object.keys(errors).length > 0;
    result.firstChild.textContent = hasErrors ? summary() : "The calculator has stopped. Start it again, and reload.";
  }
  statusLine.textContent = result.querySelector("p").textContent;
  result.removeAttribute("aria-busy");
}

form.addEventListener("input", update);
form.addEventListener("focusout", (event) => {
  visited.add(event.target.id);
  // A message that moves the page between a press and its release would swallow the click.
  setTimeout(showErrors, 200);
});
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  for (const field of form.elements) visited.add(field.id);
  await update();
  (form.querySelector("[aria-invalid]") ?? result).focus();
});
document.addEventListener("click", ({ target }) => {
  if (target.dataset.kind) {
    let number = 1;
    while (form.elements[`${target.dataset.kind}${number}_affected`]) number++;
    add(target.dataset.kind + number);
    added.lastElementChild.querySelector("select").focus();
  } else if (target.matches(".remove")) {
    visited.delete(`${target.closest("fieldset").dataset.name}_age`);
    target.closest("fieldset").remove();
    form.querySelector("[data-kind]").focus();
  } else if (target.id === "clear") {
    form.reset();
    added.replaceChildren();
    form.elements.you_age.focus();
    visited.clear();
  } else {
    if (target.id === "print") print();
    return;
  }
  update();
});

for (const [field, value] of history.state ?? []) {
  if (!form.elements[field]) add(field.replace(/_[a-z]+$/, ""));
  form.elements[field].value = value;
}
update();
