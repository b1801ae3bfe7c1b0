// The review queue, from the keyboard. A card says "saved" only when the server has its correction on disk.

const cards = [...document.querySelectorAll(".queue > li[tabindex]")];
const left = document.getElementById("left");
const total = Number(left.textContent.replaceAll(",", ""));
const decided = new Set();
let current, waiting = 0, saving = Promise.resolve(true);

function go(card) {
  current = card;
  for (const other of cards) other.classList.toggle("closed", other !== card);
  card.focus({ preventScroll: true });
  card.scrollIntoView({ block: "nearest" });
}

function move(step) {
  const place = cards.indexOf(current) + step;
  if (cards[place]) go(cards[place]);
  else if (step > 0) turnPage();
}

// The decided cards have left the queue, so the next page starts after those that were skipped.
async function turnPage() {
  await saving;
  if (waiting || document.querySelector(".failed")) return;
  const url = new URL(location);
  url.searchParams.set("offset", Number(url.searchParams.get("offset")) + cards.length - decided.size);
  location.assign(url);
}

function tell(card, state, text) {
  Object.assign(card.querySelector("output"), { className: state, textContent: text });
}

async function save(card, form, button) {
  const body = new URLSearchParams(new FormData(form, button));
  const label = button.querySelector("span").textContent;
  try {
    const response = await fetch("/corrections?bare", { method: "POST", body });
    if (!response.ok) throw new Error(await response.text());
  } catch (error) {
    tell(card, "failed", `Not saved: ${error.message}`);
    return card.scrollIntoView({ block: "nearest" });
  } finally {
    waiting -= 1;
  }
  if (button.name === "relation" && form.elements.sense) form.elements.sense.value = button.value;
  const verdicts = { confirm: "Confirmed", reject: "Rejected" };
  const texts = { action: verdicts[button.value], relation: `Now ${label}`, order: `Trajector: ${label}` };
  tell(card, "saved", `✓ ${texts[button.name]}`);
  card.classList.toggle("rejected", button.value === "reject");
  decided.add(card);
  left.textContent = (total - decided.size).toLocaleString("en");
}

for (const card of cards) {
  card.addEventListener("click", (event) => card === current || event.target.closest("a, button") || go(card));
  card.addEventListener("submit", (event) => {
    const { target, submitter } = event;
    event.preventDefault();
    tell(card, "", "Saving…");
    waiting += 1;
    saving = saving.then(() => save(card, target, submitter)); // in order, since later rows win
    move(1);
  });
}

if (cards.length) {
  go(cards[0]);
  scrollTo(0, 0);
  document.getElementById("next").addEventListener("click", (event) => {
    event.preventDefault();
    turnPage();
  });
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
    const step = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 }[event.key];
    const button = [...current.querySelectorAll("[data-key]")].find((b) => b.dataset.key === event.key);
    if (step) move(step);
    else if (button && !event.repeat) button.click(); // a held key must not decide unread cards
    else return;
    event.preventDefault();
  });
  addEventListener("beforeunload", (event) => waiting && event.preventDefault());
}
