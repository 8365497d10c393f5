/** Stands in for ../backend.ts, with the store and the claims that the manual shows. */
export const aiSdk = 7;

export const openBackend = () =>
  import(/* @vite-ignore */ `${import.meta.dirname}/.cache/${process.env.CHAT_STORE}.js`);
