// Every page works without this script. It keeps a page live, and adds the copy buttons and the key "/".
"use strict";
(() => {
	// The server sends something at least every ten seconds.
	const silenceMs = 25000;
	const retryMs = 2000;

	const view = document.getElementById("view");
	const banner = document.getElementById("not-live");
	const pauseButton = document.getElementById("live");

	let stream = null;
	let paused = false;
	let lost = false;
	// heardAt is when the page was last known to be current, and triedAt when the stream was last opened or heard.
	let heardAt = Date.now();
	let triedAt = Date.now();

	function age() {
		const seconds = Math.round((Date.now() - heardAt) / 1000);
		if (seconds < 120) return `${seconds}s`;
		return seconds < 7200 ? `${Math.round(seconds / 60)}m` : `${Math.round(seconds / 3600)}h`;
	}

	function showBanner() {
		banner.hidden = !paused && !lost;
		banner.classList.toggle("paused", paused);
		const cause = paused ? "The page is paused." : "The connection to the console is lost.";
		banner.textContent = banner.hidden ? "" : `${cause} What you see is as it was ${age()} ago.`;
	}

	function heard() {
		heardAt = triedAt = Date.now();
		lost = false;
		showBanner();
	}

	// Only what differs is changed, so the selection, the focus, the scroll position and open lists stay.
	function show(event) {
		const update = JSON.parse(event.data);
		document.title = update.title;
		Idiomorph.morph(view, update.html, {
			morphStyle: "innerHTML",
			callbacks: {
				beforeNodeMorphed: (node) => !node.dataset || !("keep" in node.dataset),
				beforeAttributeUpdated: (name) => name !== "open" && name !== "data-said",
			},
		});
		heard();
	}

	function close() {
		stream?.close();
		stream = null;
	}

	function lose() {
		close();
		lost = true;
		triedAt = Date.now();
		showBanner();
	}

	// A hidden tab has no stream, since six of them would block the browser's next request.
	function connect() {
		close();
		if (paused || document.hidden) return;
		triedAt = Date.now();
		stream = new EventSource(location.pathname + location.search);
		stream.addEventListener("view", show);
		stream.addEventListener("alive", heard);
		stream.addEventListener("error", lose);
		stream.addEventListener("reload", () => {
			close();
			location.reload();
		});
	}

	function watchOver() {
		const quiet = Date.now() - triedAt;
		if (stream && quiet > silenceMs) lose();
		else if (!stream && quiet > retryMs) connect();
		showBanner();
	}

	async function copy(button) {
		const code = button.previousElementSibling;
		try {
			await navigator.clipboard.writeText(code.textContent);
			button.dataset.said = "Copied";
		} catch {
			// The browser has refused, so the user's own keys have to do it.
			getSelection().selectAllChildren(code);
			button.dataset.said = "Selected";
		}
		setTimeout(() => delete button.dataset.said, 1500);
	}

	document.addEventListener("click", (event) => {
		if (event.target.matches("button.copy")) copy(event.target);
	});
	document.addEventListener("keydown", (event) => {
		const search = document.querySelector("#search input");
		if (event.key === "/" && event.target !== search && !event.ctrlKey && !event.metaKey) {
			event.preventDefault();
			search.select();
		}
	});
	pauseButton.addEventListener("click", () => {
		paused = !paused;
		pauseButton.textContent = paused ? "Resume" : "Pause";
		if (stream && !lost) heardAt = Date.now();
		connect();
		showBanner();
	});
	document.addEventListener("visibilitychange", connect);
	addEventListener("pagehide", close);

	// The cookie has the token by now. In the address, it would get into tickets.
	const address = new URL(location);
	if (address.searchParams.has("token")) {
		address.searchParams.delete("token");
		history.replaceState(null, "", address);
	}
	document.documentElement.classList.add("scripted");
	pauseButton.hidden = false;
	setInterval(watchOver, 1000);
	connect();
})();
