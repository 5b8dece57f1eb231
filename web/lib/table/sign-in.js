// Asks for the table code.

import { client, tableCode } from "../api.js";
import { mount } from "../dom.js";
import { t } from "../words.js";

/** `refusal` is what the table said of the code that this browser had, if it had one. */
export function askForCode(refusal) {
  const root = document.createElement("div");
  document.body.prepend(root);
  const fill = mount(root, "sign-in");
  return new Promise((resolve) => {
    async function submit(event) {
      const code = event.target.elements.code.value.replace(/[^!-~]/g, "");
      const api = client(code);
      try {
        await api.get("/view");
      } catch (error) {
        return fill({ submit, faults: [error.status === 401 ? t("sign-in.wrong") : error.said] });
      }
      tableCode.set(code);
      root.remove();
      resolve(api);
    }
    fill({ submit, faults: [refusal && t("sign-in.old"), refusal?.status === 429 && refusal.said].filter(Boolean) });
  });
}
