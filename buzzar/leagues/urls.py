from django.urls import path

from buzzar.leagues.views import editing, owner, tables

urlpatterns = [
    path("", owner.league_list, name="leagues"),
    path("<uuid:uid>/", owner.league_page, name="league"),
    path("<uuid:uid>/print", owner.table_cards, name="league_cards"),
    path("<uuid:uid>/settings", owner.settings, name="league_settings"),
    path("<uuid:uid>/nights/<id:night_id>", editing.night_page, name="league_night"),
    path("<uuid:uid>/entries/<id:entrant_id>", editing.entry_page, name="league_entry"),
    path("shared/<uuid:key>", tables.shared, name="shared_league"),
    path("<id:league_id>/tonight", tables.tonight, name="league_tonight"),
    path("<id:league_id>/tonight/status", tables.tonight_status, name="league_status"),
    path("rooms/<id:server_id>", tables.of_night, name="night_table"),
]
