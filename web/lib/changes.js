// Brings a view up to date from what the table says has changed.

/** The old view is left as it was, and shares with the new one whatever has not changed. */
export function changed(view, changes) {
  const copies = new Set();
  const copied = (part) => {
    if (copies.has(part)) return part;
    const copy = Array.isArray(part) ? [...part] : { ...part };
    copies.add(copy);
    return copy;
  };
  const root = copied(view);
  for (const [path, value] of changes) {
    const name = path.pop();
    const holder = path.reduce((part, step) => (part[step] = copied(part[step])), root);
    if (value === undefined) delete holder[name];
    else holder[name] = value;
  }
  return root;
}
