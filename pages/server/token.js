// Gives the server this browser's private token, as one more protocol name of the page's socket.
// It is kept in localStorage, which belongs to one origin. A cookie would go to every port of the host.
(() => {
  function storedToken() {
    // This cookie holds no secret. It ends when the browser is closed, and the token ends with it.
    const stillOpen = `emp_open_${location.port}=1`;
    if (!document.cookie.split("; ").includes(stillOpen) || !localStorage.getItem("emp-token")) {
      const bytes = crypto.getRandomValues(new Uint8Array(24));
      localStorage.setItem("emp-token", Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join(""));
      document.cookie = `${stillOpen}; Path=/; SameSite=Lax`;
    }
    return localStorage.getItem("emp-token");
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
      super(url, [protocols, `emp-token.${token}`].flat());
    }
  };
})();
