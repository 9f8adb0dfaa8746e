// Appended to a page, this uses it as a reader would and leaves its findings in the title.
// The page's source has an operation 0 that operation 1 balances, and hostile text.
const failures = [];
const expect = (rule, holds) => holds || failures.push(rule);
const ids = name => [...document.querySelectorAll('.op.' + name)].map(op => op.id).sort().join();
const point = element => element.dispatchEvent(new MouseEvent('mouseover', {bubbles: true}));
const press = key => {
  document.activeElement.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true}));
  return document.activeElement.id;
};

point(byId('s0').parentNode.querySelector('.code'));
expect('a source line lights its IR', ids('lit') == 'i0,s0' && ids('pair') == 'i1,s1');
point(byId('i1'));
expect('IR lights its source', ids('lit') == 'i1,s1' && ids('pair') == 'i0,s0');
expect('and its line', document.querySelector('.code.lit').dataset.number == 5);

expect('j starts at the first operation', press('j') == 's0' && ids('lit') == 'i0,s0');
expect('b goes to the balance and back', press('b') == 's1' && press('b') == 's0');
expect('the arrows cross over and move', press('ArrowRight') == 'i0' && press('ArrowDown') == 'i1');

expect("the user's text is text", !window.injected && !document.querySelector('img') &&
       byId('source').textContent.includes('<script>window.injected = 1<' + '/script>'));
expect('nothing is loaded', !performance.getEntriesByType('resource').length);

function luminance(colour) {
  const [r, g, b] = colour.match(/[\d.]+/g).map(value => ((value / 255 + 0.055) / 1.055) ** 2.4);
  return 0.2126 * r + 0.7152 * g + 0.0722 * b;
}
function background(element) {
  const colour = getComputedStyle(element).backgroundColor;
  return colour == 'rgba(0, 0, 0, 0)' ? background(element.parentElement) : luminance(colour);
}
for (const element of document.querySelectorAll('header *, main *')) {
  const pair = [luminance(getComputedStyle(element).color) + 0.05, background(element) + 0.05];
  expect('contrast of ' + element.outerHTML.slice(0, 40), Math.max(...pair) / Math.min(...pair) >= 4.5);
}
document.title = failures.join('; ') || `all holds in ${background(document.body) < 0.5 ? 'dark' : 'light'}`;
