// Gives the server this browser's private token, as one more protocol name of the page's socket.
// It is kept in localStorage, which belongs to one origin. A cookie would go to every port of the host.
(() => {
  function storedToken() {
    // Where nothing is saved, the token ends with this cookie, when the browser is closed. It holds no secret.
    // That token has a place of its own, so that it never displaces the one that leads to saved work.
    const stillOpen = `emp_open_${location.port}=1`;
    const { savesWork } = window.empServer;
    const place = savesWork ? "emp-token" : "emp-passing-token";
    if (!localStorage.getItem(place) || !(savesWork || document.cookie.split("; ").includes(stillOpen))) {
      const bytes = crypto.getRandomValues(new Uint8Array(24));
      localStorage.setItem(place, Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join(""));
      if (!savesWork) document.cookie = `${stillOpen}; Path=/; SameSite=Lax`;
    }
    return localStorage.getItem(place);
  }

  let token;
  try {
    // A page that shows this one in a frame is told its title and address, so a frame starts empty.
    if (window.top !== window) return;
    token = storedToken();
  } catch {
    return; // The browser blocks storage.
  }
  window.WebSocket = class extends WebSocket {
    constructor(url, protocols = []) {
      super(url, String(url).endsWith("/emp-live") ? protocols : [protocols, `emp-token.${token}`].flat());
    }
  };
})();
