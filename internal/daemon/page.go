package daemon

import (
	"context"
	"net/http"

	"github.com/tacit-memory/tacit/internal/queueui"
	"github.com/tacit-memory/tacit/internal/web"
)

// hostPage answers the page's requests for as long as this run lasts. There are none until Page has opened its port.
func (d *daemon) hostPage() error {
	d.page.Host(d.ctx, web.Daemon{
		App: d.app, Touch: d.touch, Reload: d.reloadIfChanged,
		Ring: d.ring,
		CatchUp: func(ctx context.Context) error {
			return Client{Launcher: d.options.Launcher}.CatchUp(ctx, d.app.Ledger)
		},
		Queues: func(path string) http.Handler { return queueui.Handler(path, d.broker.Redis) },
	})
	return nil
}

// Page starts serving the page, if the daemon does not yet, and gives its address.
func (c Control) Page(_ None, address *web.Address) (err error) {
	*address, err = c.d.page.Open()
	return err
}

// Page has the daemon serve the page, and returns its address.
func (c Client) Page(ctx context.Context) (address web.Address, err error) {
	err = c.call(ctx, "Page", None{}, &address)
	return address, err
}
