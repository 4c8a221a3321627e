// Streamlit takes a component as one inline script. This one hands over to the modules beside it.
export default function (component) {
  const module = import(new URL(`${component.data.assets}/${component.data.script ?? "figure.js"}`, location.href).href);
  module.then((script) => script.update(component));
  return () => module.then((script) => script.remove(component.parentElement));
}
