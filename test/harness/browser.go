package harness

import (
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/launcher/flags"
	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/require"
)

// browserPatience bounds each step, generously, because the machine may be busy.
const browserPatience = 60 * time.Second

// Browser is one tab of a headless Chromium with a new profile. It finds things as a person does, by their labels.
type Browser struct {
	T    T
	Page *rod.Page

	mu         sync.Mutex
	complaints []string
}

// NewBrowser starts a browser that ends with t. A test is skipped if there is none.
func NewBrowser(t T) *Browser {
	t.Helper()
	chromium := Need(t, "chromium")
	profile, err := os.MkdirTemp("", "chromium")
	require.NoError(t, err)
	launch := launcher.New().Bin(chromium).Leakless(false).UserDataDir(profile).
		Env("HOME="+profile, "PATH=/usr/bin:/bin").NoSandbox(os.Geteuid() == 0).
		Set("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost")
	launch.Append("disable-features", "WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "InitialWebUI") // each costs a renderer
	for _, flag := range []flags.Flag{"disable-gpu", "disable-quic", "disable-component-update", "no-proxy-server", "hide-scrollbars"} {
		launch.Set(flag)
	}
	control, err := launch.Launch()
	require.NoError(t, err)
	browser := rod.New().ControlURL(control).NoDefaultDevice()
	t.Cleanup(func() {
		if browser.Timeout(browserPatience).Close() != nil {
			launch.Kill()
		}
		launch.Cleanup()
	})
	require.NoError(t, browser.Connect())
	b := &Browser{T: t}
	b.Page, err = browser.Page(proto.TargetCreateTarget{})
	require.NoError(t, err)
	go b.Page.EachEvent(
		func(e *proto.RuntimeExceptionThrown) { b.complain(e.ExceptionDetails.Text) },
		func(e *proto.LogEntryAdded) {
			if e.Entry.Source == proto.LogLogEntrySourceSecurity {
				b.complain(e.Entry.Text)
			}
		})()
	b.Window(1280, 800, "light")
	return b
}

func (b *Browser) complain(text string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.complaints = append(b.complaints, text)
}

// Complaints returns the uncaught errors and the breaches of a security policy so far.
func (b *Browser) Complaints() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.complaints)
}

// do runs a step whose Must calls fail the test.
func (b *Browser) do(what string, step func(*rod.Page)) {
	b.T.Helper()
	page := b.Page.Timeout(browserPatience)
	defer page.CancelTimeout()
	require.NoError(b.T, rod.Try(func() { step(page) }), what)
}

// Window sets the size of the window, and the colour scheme: "light" or "dark".
func (b *Browser) Window(width, height int, scheme string) {
	b.do("resize", func(p *rod.Page) { p.MustSetViewport(width, height, 1, false) })
	features := []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	require.NoError(b.T, proto.EmulationSetEmulatedMedia{Features: features}.Call(b.Page))
}

// Open goes to an address and waits until it has loaded.
func (b *Browser) Open(address string) {
	b.T.Helper()
	b.do("open "+address, func(p *rod.Page) { p.MustNavigate(address).MustWaitLoad() })
}

// Eval returns what a JavaScript function, such as `() => document.title`, gives.
func (b *Browser) Eval(function string) (result string) {
	b.T.Helper()
	b.do(function, func(p *rod.Page) { result = p.MustEval(function).String() })
	return result
}

// Text returns the text that the page shows.
func (b *Browser) Text() string { return b.Eval(`() => document.body.innerText`) }

// Await waits until the page shows text.
func (b *Browser) Await(text string) {
	b.T.Helper()
	for start := time.Now(); time.Since(start) < browserPatience && !strings.Contains(b.Text(), text); {
		time.Sleep(50 * time.Millisecond)
	}
	require.Contains(b.T, b.Text(), text)
}

// find returns the first visible match of selector with that label, or else with one that holds it.
func (b *Browser) find(selector, label string) (element *rod.Element) {
	b.T.Helper()
	page := b.Page.Sleeper(rod.NotFoundSleeper)
	element, err := page.ElementByJS(rod.Eval(`(selector, label) => {
		const all = [...document.querySelectorAll(selector)].filter(e => e.checkVisibility());
		const name = e => (e.ariaLabel ?? e.labels?.[0]?.innerText ?? e.innerText).trim();
		return all.find(e => name(e).split("\n")[0] === label) ?? all.find(e => name(e).includes(label)) ?? null;
	}`, selector, label))
	if err != nil {
		require.NoError(b.T, err, "find %q in:\n%s", label, b.Text())
	}
	return element
}

// Press clicks a control that stays on the page.
func (b *Browser) Press(label string) {
	b.T.Helper()
	element := b.find("a, button, summary, input[type=checkbox]", label)
	b.do("press "+label, func(p *rod.Page) { element.Context(p.GetContext()).MustClick() })
}

// Click clicks a link or a button, and waits for the page that follows.
func (b *Browser) Click(label string) {
	b.T.Helper()
	b.Leaving(func() { b.Press(label) })
}

// Leaving does something that leads to another page, and waits until that has loaded.
func (b *Browser) Leaving(action func()) {
	b.T.Helper()
	b.do("leave the page", func(p *rod.Page) {
		loaded := p.WaitEvent(&proto.PageLoadEventFired{})
		action()
		loaded()
		require.NoError(b.T, p.GetContext().Err(), "no page followed")
	})
}

// Fill replaces what a field holds. For a list, value is the text of an option.
func (b *Browser) Fill(label, value string) {
	b.T.Helper()
	element := b.find("input, textarea, select", label)
	b.do("fill "+label, func(p *rod.Page) {
		element.Context(p.GetContext()).MustEval(`value => {
			this.focus();
			this.value = this.options ? [...this.options].find(o => o.text.includes(value)).value : value;
		}`, value)
	})
}

// Screenshot returns a PNG of the window, or of the whole page.
func (b *Browser) Screenshot(whole bool) []byte {
	b.T.Helper()
	png, err := b.Page.Timeout(browserPatience).Screenshot(whole, nil)
	require.NoError(b.T, err)
	return png
}
