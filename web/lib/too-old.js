// Every page runs this first. It is not a module, and uses nothing new, so that any browser can.

(function () {
  var sentence = document.getElementById("too-old");

  function giveUp() {
    document.body.style.display = "none";
    sentence.style.cssText = "max-width: 24em; margin: 30vh auto 0; padding: 1em; font-family: sans-serif; text-align: center";
    document.documentElement.appendChild(sentence).removeAttribute("hidden");
  }

  // Chrome has had both since 87, and Safari since 14.5.
  if (!(window.CSS && CSS.supports("inset", "0") && sentence.replaceChildren)) giveUp();

  // A browser never asks again for a script that was lost on the way, and the page would stay empty.
  function reloadIfLost(event) {
    if (event.target.localName !== "script" || !sentence.hidden) return;
    setTimeout(location.reload.bind(location), 2000);
  }
  addEventListener("error", reloadIfLost, true);

  // A script that cannot be parsed fails before the page has loaded. Bad JSON fails later, in a promise.
  window.onerror = function (message, file, line, column, error) {
    if (error && error.name === "SyntaxError" && document.readyState !== "complete") giveUp();
  };
})();
