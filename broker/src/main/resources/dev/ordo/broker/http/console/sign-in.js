// Asks for a token.

import {session} from './api.js';
import {complaint, el} from './dom.js';
import {field, form, input} from './form.js';

export function signInPage({reason, onSignedIn, signal}) {
  async function submit(values) {
    const token = values.token.trim();
    if (!/^[!-~]+$/.test(token)) {
      throw new Error('That is not a token: it has spaces, or characters other than ASCII.');
    }
    await session.signIn(token, signal);
    onSignedIn();
  }

  return el('div', {class: 'narrow'},
    el('h1', {}, 'Sign in'),
    reason && complaint(reason.message),
    !isSecureContext && el('p', {class: 'notice warn'}, 'This page came without TLS, so others could read the token.'),
    form({label: 'Sign in', action: 'Sign in', submit},
      field('Token', input({name: 'token', type: 'password', required: true, autofocus: true}), [
        'This cluster needs one. An administrator makes it with ', el('code', {}, 'ordo token create'),
        '. It is kept until you close this tab.'])));
}
