// Light or dark: as the system has it, until the user chooses.

const CHOICE = 'ordo-theme';
const systemIsDark = matchMedia('(prefers-color-scheme: dark)');

export function offerThemes(button) {
  const isDark = () => (localStorage.getItem(CHOICE) ?? (systemIsDark.matches ? 'dark' : 'light')) === 'dark';

  function apply() {
    document.documentElement.dataset.theme = isDark() ? 'dark' : 'light';
    button.textContent = isDark() ? 'Light theme' : 'Dark theme';
    dispatchEvent(new Event('themechange'));
  }

  button.addEventListener('click', () => {
    localStorage.setItem(CHOICE, isDark() ? 'light' : 'dark');
    apply();
  });
  systemIsDark.addEventListener('change', apply);
  apply();
}

/** A colour of theme.css, for a canvas. */
export const colour = name => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
