const $ = (id) => document.getElementById(id);
const languages = await get("languages");
const names = Object.fromEntries(languages.map(({ code, name }) => [code, name]));
const settings = await get("settings");
$("key-field").hidden = !settings.keyRequired;
$("tab-search").hidden = !settings.search;
$("target").append(...languages[0].targets.map((code) => new Option(names[code], code, false, code === "en")));

async function get(path) {
  return (await fetch(path)).json();
}

async function post(path, body, signal) {
  const headers = { Authorization: `Bearer ${$("key").value}` };
  if (!(body instanceof FormData)) [body, headers["Content-Type"]] = [JSON.stringify(body), "application/json"];
  const response = await fetch(path, { method: "POST", body, headers, signal });
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

/** An event handler that shows its failure on the page. */
function reporting(action) {
  return async (event) => {
    event?.preventDefault();
    try {
      await action(event);
      $("error").hidden = true;
    } catch (error) {
      if (error.name === "AbortError") return;
      $("error").textContent = error.message;
      $("error").hidden = false;
    }
  };
}

function element(tag, text, language) {
  const node = document.createElement(tag);
  node.textContent = text;
  if (language) node.dataset.language = language;
  return node;
}

// Tabs

const tabs = [...document.querySelectorAll("[role=tab]")].filter((tab) => !tab.hidden);
tabs.forEach((tab, index) => {
  tab.onclick = () => {
    for (const other of tabs) {
      other.ariaSelected = other === tab;
      $(other.getAttribute("aria-controls")).hidden = other !== tab;
    }
    $("direction").hidden = tab.id === "tab-search";
    $("error").hidden = true;
  };
  tab.onkeydown = ({ key }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const next = step && tabs.at((index + step) % tabs.length);
    next?.focus();
    next?.click();
  };
});

// Text

let words = [];
let timer, pending;

/** Colours the words that are still where the last reply found them, so that typing doesn't flicker. */
function colour() {
  const characters = [...$("source").value]; // Offsets count code points.
  const parts = document.createDocumentFragment();
  let end = 0;
  for (const word of words) {
    if (characters.slice(word.start, word.end).join("") !== word.text) break;
    parts.append(characters.slice(end, word.start).join(""), element("span", word.text, word.language));
    end = word.end;
  }
  $("coloured").replaceChildren(parts, characters.slice(end).join(""));
}

function showShares(shares) {
  const present = Object.entries(shares).filter(([, share]) => share).sort((a, b) => b[1] - a[1]);
  $("legend").replaceChildren(...present.map(([code, share]) => element("span", `${names[code]} ${Math.round(100 * share)}%`, code)));
  $("bar").replaceChildren(...present.map(([code, share]) => {
    const part = element("span", "", code);
    part.style.flex = `${100 * share}`;
    return part;
  }));
}

const translate = reporting(async () => {
  const { signal } = (pending = new AbortController());
  const body = { q: $("source").value, source: "auto", target: $("target").value };
  $("english").value = await Promise.all(["translate", "tag"].map(async (path) => (await post(path, body, signal)).json())).then(
    ([{ translatedText, confidence }, tagged]) => {
      words = tagged.words;
      colour();
      showShares(tagged.shares);
      const unsupported = tagged.label === "unknown" && words.some((word) => word.language === "other" && /^\p{L}+$/u.test(word.text));
      const doubtful = !unsupported && confidence < settings.doubtful;
      $("notice").textContent = unsupported ? "This language is not supported, so the text is unchanged." : doubtful ? "⚠ Low confidence: check this translation." : "";
      $("english").classList.toggle("doubtful", doubtful);
      return translatedText;
    },
    (error) => {
      if (error.name !== "AbortError") $("english").value = ""; // Or it would pass for the new text's.
      throw error;
    },
  );
  $("copy").disabled = !$("english").value;
});

function changed() {
  $("into").textContent = names[($("english").lang = $("target").value)];
  colour();
  pending?.abort();
  clearTimeout(timer);
  timer = setTimeout(translate, 150);
}

$("source").oninput = $("key").onchange = $("target").onchange = changed;
if ($("source").value) changed();

for (const example of $("examples").children) {
  example.onclick = () => {
    $("source").value = example.value;
    $("target").value = example.dataset.target ?? "en";
    changed();
  };
}

$("copy").onclick = reporting(async () => {
  // The clipboard API exists only on localhost and over HTTPS.
  if (navigator.clipboard) {
    await navigator.clipboard.writeText($("english").value);
  } else {
    getSelection().selectAllChildren($("english"));
    document.execCommand("copy");
  }
  $("copy").textContent = "Copied";
  setTimeout(() => ($("copy").textContent = "Copy"), 1500);
});

// File

$("upload").onsubmit = reporting(async ({ target }) => {
  const form = new FormData(target);
  form.set("target", $("target").value);
  $("upload-status").textContent = "Translating…";
  const response = await post("file", form).finally(() => ($("upload-status").textContent = ""));
  const link = element("a", "");
  link.download = link.textContent = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
  link.href = URL.createObjectURL(await response.blob());
  $("upload-status").replaceChildren("Done: ", link);
  link.click();
});

// Search

$("query").onsubmit = reporting(async ({ target }) => {
  const { hits } = await (await post("search", { q: target.q.value })).json();
  const items = hits.map((hit) => {
    const item = element("li", "");
    item.className = "pane";
    const matched = hit.matched.length ? ` · matches ${hit.matched.join(", ")}` : "";
    item.append(element("p", hit.english));
    if (hit.text !== hit.english) item.append(element("p", hit.text, hit.language));
    item.append(element("small", `${hit.id} · ${names[hit.language] ?? hit.language}${matched}`));
    return item;
  });
  $("hits").replaceChildren(...(items.length ? items : [element("p", "Nothing found.")]));
});
