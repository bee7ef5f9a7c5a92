// What configure() takes.
/* exported readSettings */

/** @typedef {Required<Options> & {server: string}} Settings */

const DEFAULT_OPTIONS = {
  zone: '',
  source: 'chunks',
  format: 'png',
  static: false,
  token: '',
  replace: false,
  readOnly: false,
  follow: true,
  overhead: [],
  underfoot: [],
  slots: 0,
  buffer: 'auto',
  onChange() {},
  onTiles: null,
  /** @param {Error} error */
  onError: (error) => console.warn(`isobake: ${error.message}`),
};

const PACK_OPTIONS = { source: 'atlas' };

const OPTION_TYPES = new Map([
  ['server', 'string'],
  ...Object.entries(DEFAULT_OPTIONS).map(
    ([name, value]) => /** @type {[string, string]} */ ([name, typeOf(value)]),
  ),
  ['onTiles', 'function'],
]);

const OPTION_CHOICES = /** @type {const} */ ([
  ['source', ['chunks', 'squares', 'atlas']],
  ['format', ['png', 'webp']],
  ['buffer', ['auto', 'always', 'never']],
]);

/** @param {unknown} value */
function typeOf(value) {
  return Array.isArray(value) ? 'list' : typeof value;
}

/**
 * Checks the options, and fills in those that are absent or null.
 * @param {Options} options
 * @returns {Settings}
 */
function readSettings(options) {
  if (options?.server == null || (options.zone == null && options.source !== 'atlas')) {
    throw new TypeError("configure() needs a server and a zone, or a server and source: 'atlas'");
  }
  const named = Object.entries({ ...options, server: String(options.server) });
  const given = named.filter(([, value]) => value != null);
  for (const [name, value] of given) {
    const type = OPTION_TYPES.get(name);
    if (!type) {
      const known = [...OPTION_TYPES.keys()].join(', ');
      throw new TypeError(`configure() has no setting "${name}"; it takes ${known}`);
    }
    if (typeOf(value) !== type) throw new TypeError(`${name} must be a ${type}`);
  }

  const defaults = Object.entries({ ...DEFAULT_OPTIONS, ...(options.static && PACK_OPTIONS) });
  const settings = /** @type {Settings} */ (Object.fromEntries([...defaults, ...given]));
  const { server, zone, slots } = settings;
  if (!settings.static && !/^(https?:\/\/|\/|$)/i.test(server)) {
    throw new TypeError(`server is "${server}"; it must start with http://, https:// or /`);
  }
  if (options.zone != null && !/^[a-z\d][\w.-]{0,63}$/i.test(zone)) {
    throw new TypeError(
      `zone is "${zone}"; a name is 1 to 64 of A-Z a-z 0-9 _ - ., starting with a letter or digit`,
    );
  }
  if (settings.static && !zone) throw new TypeError('with static: true, configure() needs a zone');
  if (!Number.isInteger(slots) || slots < 0) {
    throw new RangeError(`slots is ${slots}; it must be a whole number, or 0 for the default`);
  }
  for (const [name, choices] of OPTION_CHOICES) {
    if (choices.some((choice) => choice === settings[name])) continue;
    const known = `"${choices.slice(0, -1).join('", "')}" or "${choices[choices.length - 1]}"`;
    throw new RangeError(`${name} is "${settings[name]}"; it must be ${known}`);
  }
  return settings;
}
