package server

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/internal/team"
)

// Listen opens addr, with TLS if the settings give a certificate. Without one it refuses any address but loopback.
func Listen(addr string, settings config.Pool) (net.Listener, error) {
	host, _, err := net.SplitHostPort(addr)
	if err != nil {
		return nil, fmt.Errorf("write the address to listen on as HOST:PORT: %w", err)
	}
	if settings.CertFile == "" && settings.KeyFile == "" {
		if !team.Loopback(host) {
			return nil, fmt.Errorf("%s reaches beyond this machine, so it needs TLS: pass --tls-cert and --tls-key, or listen on 127.0.0.1 behind a proxy that has them", addr)
		}
		return net.Listen("tcp", addr)
	}
	certificate, err := tls.LoadX509KeyPair(settings.CertFile, settings.KeyFile)
	if err != nil {
		return nil, fmt.Errorf("load the TLS certificate and key: %w", err)
	}
	return tls.Listen("tcp", addr, &tls.Config{Certificates: []tls.Certificate{certificate}})
}

// Serve answers on listener until ctx ends. A request that is cut off then is sent again by its laptop.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	if err := s.Ledger.SkipAhead(ctx); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	var watching sync.WaitGroup
	defer watching.Wait()
	defer cancel()
	watching.Go(func() { s.Watch(ctx) })
	server := &http.Server{
		Handler: s.Handler(), ErrorLog: slog.NewLogLogger(s.Log.Handler(), slog.LevelWarn), MaxHeaderBytes: 16 << 10,
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 5 * time.Minute, WriteTimeout: 6 * time.Minute, IdleTimeout: 2 * time.Minute,
	}
	context.AfterFunc(ctx, func() { server.Close() })
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
