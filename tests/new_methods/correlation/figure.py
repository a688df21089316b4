def describe(page, results, settings):
    best = results.first_set_of("correlation").head(settings.shown)
    caption = f"The {len(best)} strongest correlations."
    with page.figure("correlation", caption, results.source("correlation")) as (axis,):
        axis.barh(best["variant"], best["strength"])
