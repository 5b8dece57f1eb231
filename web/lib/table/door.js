// Asks for the table code.

import { client, tableCode } from "../api.js";
import { mount } from "../dom.js";

export function askForCode() {
  const root = document.createElement("div");
  document.body.prepend(root);
  const fill = mount(root, "door");
  return new Promise((resolve) => {
    async function submit(event) {
      const code = event.target.elements.code.value.replace(/[^!-~]/g, "");
      const api = client(code);
      try {
        await api.get("/view");
      } catch (error) {
        const wrong = "That is not this table’s code. Check it, and try again.";
        return fill({ submit, fault: error.status === 401 ? wrong : error.message });
      }
      tableCode.set(code);
      root.remove();
      resolve(api);
    }
    fill({ submit });
  });
}
