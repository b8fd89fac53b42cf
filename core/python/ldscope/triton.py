"""Keeps Triton's autotuner from timing configurations that do not fit, spill or have a fault."""

from __future__ import annotations

import logging
from typing import Any, TypeVar

from . import CompiledKernel, Error, check

Tuner = TypeVar("Tuner")

_log = logging.getLogger("ldscope")


def objection(kernel: CompiledKernel) -> str | None:
    """The worst reason not to use a compiled kernel: an error, or else a spill."""
    for found in check(kernel)["diagnostics"]:
        if found["severity"] == "error" or found["code"] == "register-spills":
            source = found["source"]
            place = f" ({source['file']}:{source['line']})" if source else ""
            return f"{found['code']}: {found['message']}{place}"
    return None


def prune(autotuner: Tuner) -> Tuner:
    """Goes above `@triton.autotune`, and runs after any `early_config_prune` of its own.

    It logs why it drops each configuration. If that would leave none, those that only spill stay.
    """
    tuner: Any = autotuner
    earlier = tuner.early_config_prune

    def early_config_prune(configs: list[Any], positional: dict[str, Any], **keywords: Any) -> list[Any]:
        configs = list(earlier(configs, positional, **keywords) if earlier else configs)
        reasons = [_objection_to(tuner, config, positional, keywords) for config in configs]
        stays = [reason is None for reason in reasons]
        if not any(stays):
            stays = [str(reason).startswith("register-spills") for reason in reasons]
        for config, reason, is_kept in zip(configs, reasons, stays):
            if not is_kept:
                _log.warning("ldscope drops %s (%s): %s", tuner.base_fn.__name__, config, reason)
        if configs and not any(stays):
            raise Error(f"no configuration of {tuner.base_fn.__name__} can be used; the first has {reasons[0]}")
        return [config for config, is_kept in zip(configs, stays) if is_kept]

    tuner.early_config_prune = early_config_prune
    return autotuner


def _objection_to(tuner: Any, config: Any, positional: dict[str, Any], keywords: dict[str, Any]) -> str | None:
    # Triton keeps the compiled kernel, so timing it later costs no second compile.
    keywords = {**keywords, **config.all_kwargs(), "grid": (1,)}
    keywords.pop("warmup", None)
    try:
        kernel = tuner.fn.warmup(*positional.values(), **keywords)
    except Exception as error:
        # The autotuner meets the same error, and knows which ones to pass over.
        _log.warning("ldscope cannot check %s (%s): %s", tuner.base_fn.__name__, config, error)
        return None
    return objection(kernel)
