// The form of a sense offers the roles of the frame that is typed.

const { root } = document.documentElement.dataset;

for (const frame of document.querySelectorAll("input[name=frame]")) {
  frame.addEventListener("input", async () => {
    const typed = frame.value;
    const known = [...frame.list.options].some((option) => option.value === typed);
    const roles = known ? await (await fetch(`${root}/roles?${new URLSearchParams({ frame: typed })}`)).json() : [];
    if (typed !== frame.value) return;
    const options = [new Option("as predicted", ""), new Option("none"), ...roles.map((role) => new Option(role))];
    frame.form.elements.role.replaceChildren(...options);
    frame.form.elements.was_role.value = "";
  });
}
