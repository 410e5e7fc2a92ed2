// The names of X11's colours, so that code which uses them compiles. Tickline records no colours,
// and the values are not RGB.

#ifndef TICKLINE_COMPAT_TRACY_COLOR_HPP
#define TICKLINE_COMPAT_TRACY_COLOR_HPP

// clang-format off
#define TL_SHADES(name) name, name##1, name##2, name##3, name##4
#define TL_TEN(name) \
  name##0, name##1, name##2, name##3, name##4, name##5, name##6, name##7, name##8, name##9
#define TL_LEVELS(name) \
  name, TL_TEN(name), TL_TEN(name##1), TL_TEN(name##2), TL_TEN(name##3), TL_TEN(name##4), \
  TL_TEN(name##5), TL_TEN(name##6), TL_TEN(name##7), TL_TEN(name##8), TL_TEN(name##9), name##100

namespace tracy {

struct Color {
  enum ColorType {
    AliceBlue, Aqua, Beige, Black, BlanchedAlmond, BlueViolet, CornflowerBlue, Crimson, DarkBlue,
    DarkCyan, DarkGray, DarkGreen, DarkGrey, DarkKhaki, DarkMagenta, DarkRed, DarkSalmon,
    DarkSlateBlue, DarkSlateGrey, DarkTurquoise, DarkViolet, DimGray, DimGrey, FloralWhite,
    ForestGreen, Fuchsia, Gainsboro, GhostWhite, GreenYellow, Indigo, Lavender, LawnGreen,
    LightCoral, LightGoldenrodYellow, LightGray, LightGreen, LightGrey, LightSeaGreen,
    LightSlateBlue, LightSlateGray, LightSlateGrey, Lime, LimeGreen, Linen, MediumAquamarine,
    MediumBlue, MediumSeaGreen, MediumSlateBlue, MediumSpringGreen, MediumTurquoise,
    MediumVioletRed, MidnightBlue, MintCream, Moccasin, Navy, NavyBlue, OldLace, Olive,
    PaleGoldenrod, PapayaWhip, Peru, PowderBlue, RebeccaPurple, SaddleBrown, SandyBrown, Silver,
    SlateGrey, Teal, Violet, WebGray, WebGreen, WebGrey, WebMaroon, WebPurple, White, WhiteSmoke,
    X11Gray, X11Green, X11Grey, X11Maroon, X11Purple, YellowGreen,
    TL_SHADES(AntiqueWhite), TL_SHADES(Aquamarine), TL_SHADES(Azure), TL_SHADES(Bisque),
    TL_SHADES(Blue), TL_SHADES(Brown), TL_SHADES(Burlywood), TL_SHADES(CadetBlue),
    TL_SHADES(Chartreuse), TL_SHADES(Chocolate), TL_SHADES(Coral), TL_SHADES(Cornsilk),
    TL_SHADES(Cyan), TL_SHADES(DarkGoldenrod), TL_SHADES(DarkOliveGreen), TL_SHADES(DarkOrange),
    TL_SHADES(DarkOrchid), TL_SHADES(DarkSeaGreen), TL_SHADES(DarkSlateGray), TL_SHADES(DeepPink),
    TL_SHADES(DeepSkyBlue), TL_SHADES(DodgerBlue), TL_SHADES(Firebrick), TL_SHADES(Gold),
    TL_SHADES(Goldenrod), TL_SHADES(Green), TL_SHADES(Honeydew), TL_SHADES(HotPink),
    TL_SHADES(IndianRed), TL_SHADES(Ivory), TL_SHADES(Khaki), TL_SHADES(LavenderBlush),
    TL_SHADES(LemonChiffon), TL_SHADES(LightBlue), TL_SHADES(LightCyan), TL_SHADES(LightGoldenrod),
    TL_SHADES(LightPink), TL_SHADES(LightSalmon), TL_SHADES(LightSkyBlue),
    TL_SHADES(LightSteelBlue), TL_SHADES(LightYellow), TL_SHADES(Magenta), TL_SHADES(Maroon),
    TL_SHADES(MediumOrchid), TL_SHADES(MediumPurple), TL_SHADES(MistyRose), TL_SHADES(NavajoWhite),
    TL_SHADES(OliveDrab), TL_SHADES(Orange), TL_SHADES(OrangeRed), TL_SHADES(Orchid),
    TL_SHADES(PaleGreen), TL_SHADES(PaleTurquoise), TL_SHADES(PaleVioletRed), TL_SHADES(PeachPuff),
    TL_SHADES(Pink), TL_SHADES(Plum), TL_SHADES(Purple), TL_SHADES(Red), TL_SHADES(RosyBrown),
    TL_SHADES(RoyalBlue), TL_SHADES(Salmon), TL_SHADES(SeaGreen), TL_SHADES(Seashell),
    TL_SHADES(Sienna), TL_SHADES(SkyBlue), TL_SHADES(SlateBlue), TL_SHADES(SlateGray),
    TL_SHADES(Snow), TL_SHADES(SpringGreen), TL_SHADES(SteelBlue), TL_SHADES(Tan),
    TL_SHADES(Thistle), TL_SHADES(Tomato), TL_SHADES(Turquoise), TL_SHADES(VioletRed),
    TL_SHADES(Wheat), TL_SHADES(Yellow),
    TL_LEVELS(Gray), TL_LEVELS(Grey)
  };
};

}  // namespace tracy
// clang-format on

#undef TL_SHADES
#undef TL_TEN
#undef TL_LEVELS

#endif
