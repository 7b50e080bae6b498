"""How the page's tables write dates and counts."""

from functools import partial

import streamlit as st

date = partial(st.column_config.DateColumn, format="ddd D MMM YYYY")
count = partial(st.column_config.NumberColumn, format="localized")
