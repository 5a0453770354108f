// Shows the page that the address names. A page is a function that returns its elements, and keeps them current until
// its signal is aborted.

import {session} from './api.js';
import {el, fill} from './dom.js';
import {groupPage, groupsPage} from './groups.js';
import {overviewPage} from './overview.js';
import {signInPage} from './sign-in.js';
import {offerThemes} from './theme.js';
import {topicPage} from './topic.js';
import {newTopicPage} from './topic-form.js';
import {topicsPage} from './topics.js';

/** What a topic or a group can be called. No address can put anything else into the path of a request. */
const NAME = '[A-Za-z0-9][A-Za-z0-9._-]*';

const ROUTES = [
  {path: '/?', section: '#/', page: overviewPage},
  {path: '/topics', section: '#/topics', page: topicsPage},
  {path: '/new-topic', section: '#/topics', page: newTopicPage},
  {path: `/topics/(?<name>${NAME})(/(?<tab>groups|shards))?`, section: '#/topics', page: topicPage},
  {path: `/topics/(?<topic>${NAME})/groups/(?<group>${NAME})`, section: '#/groups', page: groupPage},
  {path: '/groups', section: '#/groups', page: groupsPage},
  {path: '.*', page: () => [el('h1', {}, 'There is no such page'), el('a', {href: '#/'}, 'Go to the overview')]},
];

const main = document.querySelector('main');
const signOut = document.querySelector('#sign-out');
let shown = new AbortController();

function show(page, section, parameters) {
  shown.abort();
  shown = new AbortController();
  fill(main, page({...parameters, signal: shown.signal}));
  document.title = `${main.querySelector('h1').textContent} · Ordo`;
  for (const link of document.querySelectorAll('header nav a')) {
    link.ariaCurrent = link.getAttribute('href') === section ? 'page' : null;
  }
  signOut.hidden = !session.hasToken();
  (main.querySelector('[autofocus]') ?? main).focus({preventScroll: true});
  scrollTo(0, 0);
}

function route() {
  const [path, query] = location.hash.slice(1).split('?');
  const matchOf = candidate => path.match(`^${candidate.path}$`);
  const found = ROUTES.find(matchOf);
  show(found.page, found.section, {...matchOf(found).groups, query: new URLSearchParams(query)});
}

addEventListener('hashchange', route);
session.onRefused = reason => show(signInPage, null, {reason, onSignedIn: route});
signOut.addEventListener('click', () => {
  session.signOut();
  location.reload(); // Or the charts would keep what the token was shown.
});
offerThemes(document.querySelector('#theme'));
route();
