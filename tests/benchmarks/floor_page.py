"""The least that Streamlit can do for a slider and a bar chart: the peer for classroom.py."""

import pandas as pd
import streamlit as st

BARS = {
    "mark": "bar",
    "encoding": {"y": {"field": "word"}, "x": {"field": "share", "type": "quantitative"}},
}


@st.fragment
def page():
    n = st.slider("Order n", 1, 5, 2)
    st.vega_lite_chart(
        pd.DataFrame({"word": list("rstuvwxyz"), "share": [n / k for k in range(5, 14)]}), BARS
    )


page()
