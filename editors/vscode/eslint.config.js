const { configs } = require('@eslint/js');

// The type checker knows which globals exist.
module.exports = [configs.recommended, { languageOptions: { sourceType: 'commonjs' }, rules: { 'no-undef': 'off' } }];
