// Asks the server's light route for frames, one at a time, over a socket that opens when it is first needed.
const TRY_AGAIN = [404, 429]; // the page is just being run again, or an earlier frame has yet to stop

export class Channel {
  // `route` gives the address and the ticket, which a run of the page may renew meanwhile.
  constructor(route) {
    this.route = route;
  }

  // The frame; `undefined` if it is worth asking again, and `null` if not.
  ask(value, has = []) {
    const { url, ticket } = this.route();
    if (!this.socket || this.socket.readyState > WebSocket.OPEN) {
      this.socket = new WebSocket(new URL(url, location.href).href.replace(/^http/, "ws"));
    }
    const socket = this.socket;
    socket.onopen = () => socket.send(JSON.stringify({ ticket, value, has }));
    if (socket.readyState === WebSocket.OPEN) socket.onopen();
    return new Promise((resolve) => {
      socket.onclose = () => resolve(null);
      socket.onmessage = ({ data }) => {
        const { status, frame } = JSON.parse(data);
        resolve(TRY_AGAIN.includes(status) ? undefined : frame);
      };
    });
  }

  // This also stops the frame that the server is making.
  close() {
    this.socket?.close();
  }
}
