// What outlives a reload. Where the browser blocks storage, nothing does.

/** @param {string} name */
export function recall(name) {
  try {
    return localStorage.getItem(`reprise.${name}`) ?? "";
  } catch {
    return "";
  }
}

/** @param {string} name @param {string} value */
export function remember(name, value) {
  try {
    localStorage.setItem(`reprise.${name}`, value);
  } catch {
    // The page works without it until it is reloaded.
  }
}
