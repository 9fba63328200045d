// A text in the fragment of an address. link.py writes the same form.

const CheckerLink = (() => {
  const SEALED = "#check=";
  const BARE = "#tex="; // has no seal, so most cuts in it cannot be seen
  const PARTS = /^#check=(?:(auto|on|off)(?:\.(md|tex|ipynb))?-)?\d+-\w+-(.*)/s;

  function crc32(bytes) {
    let crc = ~0;
    for (const byte of bytes) {
      crc ^= byte;
      for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
    }
    return (~crc >>> 0).toString(16).padStart(8, "0");
  }

  // A link that names no reading asks for the strict format.
  function seal(text, { assume, kind }) {
    const bytes = new TextEncoder().encode(text);
    const reading = kind ? `${assume}.${kind}-` : assume === "off" ? "" : `${assume}-`;
    return `${SEALED}${reading}${bytes.length}-${crc32(bytes)}-`;
  }

  // Chat programs tend to cut a link at these marks, which encodeURIComponent leaves alone.
  const encoded = (text) =>
    encodeURIComponent(text).replace(/[!'()*.]/g, (mark) => `%${mark.charCodeAt().toString(16)}`);

  function decoded(part) {
    try {
      return decodeURIComponent(part);
    } catch {
      return null;
    }
  }

  // Gives {text, reading, sealed} or {damaged}, or null for a fragment that is no such link.
  function read(fragment) {
    if (fragment.startsWith(BARE)) {
      const text = decoded(fragment.slice(BARE.length));
      const reading = { assume: "off", kind: "" };
      return text === null ? { damaged: true } : { text, reading, sealed: false };
    }
    if (fragment.startsWith(SEALED)) {
      const [, assume = "off", kind = "", rest = ""] = fragment.match(PARTS) ?? [];
      const [text, reading] = [decoded(rest), { assume, kind }];
      const whole = text !== null && fragment.startsWith(seal(text, reading));
      return whole ? { text, reading, sealed: true } : { damaged: true };
    }
    const isStump = fragment && [SEALED, BARE].some((start) => start.startsWith(fragment));
    return isStump ? { damaged: true } : null;
  }

  return { read, write: (text, reading) => seal(text, reading) + encoded(text) };
})();
