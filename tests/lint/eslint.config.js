import js from '@eslint/js';
import globals from 'globals';

export default [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: ['error', 'smart'],
      'max-len': ['error', { code: 100, ignoreUrls: true, ignoreRegExpLiterals: true }],
      'no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
      'no-var': 'error',
      'prefer-const': 'error',
      quotes: ['error', 'single', { avoidEscape: true, allowTemplateLiterals: true }],
      semi: 'error',
    },
  },
  { files: ['src/web/**', 'docs/example/**'], languageOptions: { globals: globals.browser } },
  // The server joins these into one script; each says which names it takes and gives.
  { files: ['src/web/client/*.js'], languageOptions: { sourceType: 'script' } },
  // Tests hand functions to the browser, so they see both worlds.
  { files: ['tests/**'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
