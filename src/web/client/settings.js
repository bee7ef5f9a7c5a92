// What configure() takes.
/* exported readSettings */

/**
 * @typedef {object} Options
 * @property {string | URL} server such as "http://127.0.0.1:8080"
 * @property {string} zone
 * @property {string | null} [token]
 * @property {boolean} [replace] init() replaces a zone that exists
 * @property {boolean} [readOnly] never write, even if the server would allow it
 * @property {number} [slots] decoded chunks to keep; by default it follows the viewport
 * @property {'auto' | 'always' | 'never'} [buffer] join the chunks off screen before scaling them
 * @property {() => void} [onChange] the next frame will look different
 * @property {(error: Error) => void} [onError]
 *
 * @typedef {Required<Options> & {server: string}} Settings
 */

const DEFAULT_OPTIONS = {
  token: '',
  replace: false,
  readOnly: false,
  slots: 0,
  buffer: 'auto',
  onChange() {},
  /** @param {Error} error */
  onError: (error) => console.warn(`isobake: ${error.message}`),
};

const OPTION_TYPES = new Map([
  ['server', 'string'],
  ['zone', 'string'],
  ...Object.entries(DEFAULT_OPTIONS).map(
    ([name, value]) => /** @type {[string, string]} */ ([name, typeof value]),
  ),
]);

/**
 * Checks the options, and fills in those that are absent or null.
 * @param {Options} options
 * @returns {Settings}
 */
function readSettings(options) {
  if (options?.server == null || options.zone == null) {
    throw new TypeError('configure() needs a server and a zone');
  }
  const named = Object.entries({ ...options, server: String(options.server) });
  const given = named.filter(([, value]) => value != null);
  for (const [name, value] of given) {
    const type = OPTION_TYPES.get(name);
    if (!type) {
      const known = [...OPTION_TYPES.keys()].join(', ');
      throw new TypeError(`configure() has no setting "${name}"; it takes ${known}`);
    }
    if (typeof value !== type) throw new TypeError(`${name} must be a ${type}`);
  }

  const settings = /** @type {Settings} */ ({ ...DEFAULT_OPTIONS, ...Object.fromEntries(given) });
  const { server, zone, slots, buffer } = settings;
  if (!/^(https?:\/\/|\/|$)/i.test(server)) {
    throw new TypeError(`server is "${server}"; it must start with http://, https:// or /`);
  }
  if (!/^[a-z\d][\w.-]{0,63}$/i.test(zone)) {
    throw new TypeError(
      `zone is "${zone}"; a name is 1 to 64 of A-Z a-z 0-9 _ - ., starting with a letter or digit`,
    );
  }
  if (!Number.isInteger(slots) || slots < 0) {
    throw new RangeError(`slots is ${slots}; it must be a whole number, or 0 for the default`);
  }
  if (!['auto', 'always', 'never'].includes(buffer)) {
    throw new RangeError(`buffer is "${buffer}"; it must be "auto", "always" or "never"`);
  }
  return { ...settings, server: server.replace(/\/+$/, '') };
}
