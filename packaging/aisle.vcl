# Varnish in front of Aisle. It needs the module xkey, from varnish-modules.
#
#   varnishd -a 127.0.0.1:6081 -f /etc/varnish/aisle.vcl
#   aisle serve --purge http://127.0.0.1:6081 --trusted-proxy 127.0.0.1 --keyed-metrics
vcl 4.1;

import xkey;

backend aisle {
    .host = "127.0.0.1";
    .port = "7700";
    .first_byte_timeout = 10m; # an import answers when it is done
}

# The hosts that `aisle serve --purge` runs on.
acl purgers {
    "127.0.0.1";
    "::1";
}

sub vcl_recv {
    if (req.method == "PURGE") {
        # With a comma, it came through another proxy, such as one on this host that ends TLS.
        if (client.ip !~ purgers || req.http.X-Forwarded-For ~ ",") {
            return (synth(403));
        }
        return (synth(200, "Purged " + xkey.purge(req.http.Surrogate-Key)));
    }

    # What a key gets is its own, and is neither stored nor looked up.
    if (req.http.Authorization) {
        return (pass);
    }

    # Aisle reads no cookies, and a shop's would keep every request out of the cache.
    unset req.http.Cookie;
}

sub vcl_backend_response {
    # Aisle ends an answer's life where a campaign starts or ends. Grace would serve it past that.
    set beresp.grace = 0s;
    set beresp.keep = 0s;

    # Only what a purge can reach is stored.
    if (beresp.http.Surrogate-Key) {
        set beresp.http.xkey = beresp.http.Surrogate-Key;
    } else {
        set beresp.uncacheable = true;
    }
}

sub vcl_deliver {
    # A change that came through here is purged before its caller hears that it was made.
    if (resp.http.Aisle-Purge) {
        set resp.http.Aisle-Purge = xkey.purge(resp.http.Aisle-Purge);
        unset resp.http.Aisle-Purge;
    }
    if (obj.hits > 0) {
        set resp.http.Cache-Status = "varnish; hit";
        unset resp.http.X-Request-Id; # that of the request which filled the cache
    }
    unset resp.http.xkey;
    unset resp.http.Surrogate-Key;
}
