// Streamlit takes a component as one inline script. This one hands over to the modules beside it.
export default function (component) {
  const module = import(new URL(`${component.data.assets}/figure.js`, location.href).href);
  module.then((figure) => figure.update(component));
  return () => module.then((figure) => figure.remove(component.parentElement));
}
